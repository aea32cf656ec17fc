package web

import "strings"

// diffRun is some lines of a unified diff that start with the same mark. A header's is '@'.
type diffRun struct {
	mark byte
	text string
}

func runsOf(diff string) (runs []diffRun) {
	start, end := 0, 0
	for line := range strings.Lines(diff) {
		mark := line[0]
		if isHeader(diff[end:]) {
			mark = '@'
		}
		if len(runs) == 0 || runs[len(runs)-1].mark != mark {
			runs, start = append(runs, diffRun{mark: mark}), end
		}
		end += len(line)
		runs[len(runs)-1].text = diff[start:end]
	}
	return runs
}

// isHeader tells the two lines that name a file from changed lines that look like them, by the hunk that follows.
func isHeader(rest string) bool {
	_, next, _ := strings.Cut(rest, "\n")
	if strings.HasPrefix(rest, "--- ") {
		return strings.HasPrefix(next, "+++ ") && isHeader(next)
	}
	return strings.HasPrefix(rest, "+++ ") && strings.HasPrefix(next, "@@ ")
}
