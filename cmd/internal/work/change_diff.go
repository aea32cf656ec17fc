package work

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
)

// addDiff gives a report as much of its files' diffs as the Hub keeps, and names each file that is not there whole.
// The smallest get room first, so that one large file crowds no other out.
func addDiff(report *task.ChangeReport, files []repo.ChangedFile) error {
	bySize := slices.SortedStableFunc(slices.Values(files), func(a, b repo.ChangedFile) int { return cmp.Compare(len(a.Diff), len(b.Diff)) })
	shown, isOmitted, room := map[string]string{}, map[string]bool{}, domain.MaxDiffBytes
	for _, file := range bySize {
		diff, isBinary := withoutBinary(file.Diff)
		fitting := wholeLines(diff, room)
		redacted, err := secrets.RedactDiff(legible(fitting), os.Environ())
		if err != nil {
			return err
		}
		shown[file.Name] = wholeLines(redacted, room)
		room -= len(shown[file.Name])
		isCut := (file.IsCut && !isBinary) || fitting != diff || shown[file.Name] != redacted
		isOmitted[file.Name], report.Truncated = isCut || isBinary, report.Truncated || isCut
	}

	var whole strings.Builder
	var omitted []string
	for _, file := range files {
		whole.WriteString(shown[file.Name])
		if isOmitted[file.Name] {
			omitted = append(omitted, domain.Storable(file.Name))
		}
	}
	report.Diff, report.Omissions = whole.String(), task.OmissionsOf(omitted)
	return nil
}

func wholeLines(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return text[:strings.LastIndexByte(text[:size], '\n')+1]
}

// withoutBinary keeps only the header of a diff that no one could read. A script with a NUL in it still runs, so that alone does not make it one.
func withoutBinary(diff string) (_ string, isBinary bool) {
	const leastShare = 10
	header, body, _ := strings.Cut(diff, "\n--- ")
	_, body, _ = strings.Cut(body, "\n@@")
	unreadable := 0
	for _, r := range body {
		if r == utf8.RuneError || (r < ' ' && !unicode.IsSpace(r)) {
			unreadable++
		}
	}
	if !strings.Contains(body, "\x00") || unreadable*leastShare < len(body) {
		return diff, false
	}
	return header + "\nBinary files differ\n", true
}

// legible spells out each character by which a terminal or a browser would hide or reorder the text around it.
func legible(diff string) string {
	var text strings.Builder
	for i, r := range diff {
		isLayout := r == '\n' || r == '\t' || strings.HasPrefix(diff[i:], "\r\n")
		if (unicode.IsControl(r) && !isLayout) || unicode.Is(unicode.Bidi_Control, r) {
			fmt.Fprintf(&text, "<%U>", r)
		} else {
			text.WriteRune(r)
		}
	}
	return text.String()
}
