package taskpage

import (
	"encoding/csv"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
)

// In the criteria field each line is a criterion, unless it starts with one of these.
const (
	checkMark        = "$ "
	continuationMark = "  "
	// escapeMark keeps a line of a criterion's own from reading as a check.
	escapeMark = `\`
)

func split(text, separators string) []string {
	return filled(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) }))
}

func filled(parts []string) []string {
	return slices.DeleteFunc(domain.Map(parts, strings.TrimSpace), func(part string) bool { return part == "" })
}

// writeLabels writes one line of CSV.
func writeLabels(labels []string) string {
	return strings.Join(domain.Map(labels, func(label string) string {
		if !strings.ContainsAny(label, `,"`) {
			return label
		}
		return `"` + strings.ReplaceAll(label, `"`, `""`) + `"`
	}), ", ")
}

func readLabels(text string) []string {
	reader := csv.NewReader(strings.NewReader(text))
	reader.LazyQuotes, reader.TrimLeadingSpace = true, true
	labels, _ := reader.Read() // With lazy quotes, only an empty field fails.
	return filled(labels)
}

func writeCriteria(criteria []task.Criterion) string {
	var lines []string
	for _, criterion := range criteria {
		lines = append(lines, strings.Join(domain.Map(strings.Split(criterion.Text, "\n"), escaped), "\n"+continuationMark))
		if criterion.Check != "" {
			lines = append(lines, checkMark+strings.ReplaceAll(criterion.Check, "\n", "\n"+checkMark))
		}
	}
	return strings.Join(lines, "\n")
}

func escaped(line string) string {
	if strings.HasPrefix(strings.TrimLeft(line, " \t"), checkMark) || strings.HasPrefix(line, escapeMark) {
		return escapeMark + line
	}
	return line
}

func readCriteria(text string) []task.Criterion {
	var criteria []task.Criterion
	for line := range strings.SplitSeq(domain.Prose(text), "\n") {
		command, isCheck := strings.CutPrefix(strings.TrimLeft(line, " \t"), checkMark)
		more, continues := strings.CutPrefix(line, continuationMark)
		last := len(criteria) - 1
		switch {
		case isCheck && last < 0:
			criteria = append(criteria, task.CriterionOf(command))
		case isCheck:
			criteria[last].Check = strings.TrimPrefix(criteria[last].Check+"\n"+command, "\n")
		case continues && last >= 0:
			criteria[last].Text += "\n" + strings.TrimPrefix(more, escapeMark)
		case strings.TrimSpace(line) != "":
			criteria = append(criteria, task.Criterion{Text: strings.TrimPrefix(line, escapeMark)})
		}
	}
	return criteria
}
