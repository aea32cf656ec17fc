package terminal

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

const columnGap = "  "

// Row is the cells of one line of a table.
type Row []any

// Table writes rows in aligned columns, under a header if there is one. On a terminal, the lines under
// a header are cut to fit.
func (p *Printer) Table(header []string, rows []Row) {
	if len(header) > 0 {
		titles := make(Row, len(header))
		for i, title := range header {
			titles[i] = p.In(Faint, title)
		}
		rows = append([]Row{titles}, rows...)
	}
	for _, line := range align(rows) {
		if p.width > 0 && len(header) > 0 {
			line = ansi.Truncate(line, p.width, "…")
		}
		p.write(line)
	}
}

func align(rows []Row) []string {
	widths := map[int]int{}
	for _, row := range rows {
		for column, cell := range row {
			widths[column] = max(widths[column], lipgloss.Width(Safe(cell)))
		}
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		cells := make([]string, len(row))
		for column, cell := range row {
			cells[column] = Safe(cell)
			if column < len(row)-1 {
				cells[column] += strings.Repeat(" ", widths[column]-lipgloss.Width(cells[column]))
			}
		}
		lines[i] = strings.Join(cells, columnGap)
	}
	return lines
}
