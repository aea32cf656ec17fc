package main

import (
	"fmt"
	"strings"
)

// table returns a Markdown table under a heading, or nothing if there are no rows.
func table(title string, header []any, rows [][]any) string {
	if len(rows) == 0 {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "\n## %s\n\n%s%s|\n", title, tableRow(header), strings.Repeat("|---", len(header)))
	for _, row := range rows {
		text.WriteString(tableRow(row))
	}
	return text.String()
}

func tableRow(cells []any) string {
	var row strings.Builder
	for _, cell := range cells {
		fmt.Fprintf(&row, "| %s ", strings.ReplaceAll(fmt.Sprint(cell), "|", `\|`))
	}
	return row.String() + "|\n"
}

func ratio(part, whole float64) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f", part/whole)
}

func count[T any](items []T, matches func(T) bool) int {
	n := 0
	for _, item := range items {
		if matches(item) {
			n++
		}
	}
	return n
}
