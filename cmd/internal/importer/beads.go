package importer

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/sinaris/sinaris/domain"
)

const nothingStored = "mend or remove that line, and import again; nothing was stored"

func readBeads(path string, progress Progress) (Backlog, error) {
	const whenMissing = "a newer beads project keeps none: write one with `bd export -o issues.jsonl`"
	return parseFile(path, []string{".beads/issues.jsonl", "issues.jsonl"}, whenMissing, progress, ParseBeads)
}

// ParseBeads reads a beads export, which has one JSON object a line.
func ParseBeads(input io.Reader) (Backlog, error) {
	lines := bufio.NewScanner(decoded(input))
	lines.Buffer(nil, maxPartBytes)

	var issues []beadsIssue
	position := map[string]int{}
	number := 1
	for ; lines.Scan(); number++ {
		issue, isIssue, err := parseBeadsLine(lines.Bytes())
		if err != nil {
			return Backlog{}, domain.Errorf(domain.Invalid, "line %d %s", number, err).Next(nothingStored).With(domain.Details{Line: number})
		}
		if !isIssue {
			continue
		}
		issue.line = number
		if earlier, repeated := position[issue.ID]; repeated {
			issues[earlier] = issue
			continue
		}
		position[issue.ID] = len(issues)
		issues = append(issues, issue)
		if err := domain.CheckCount("issues", len(issues), domain.MaxImportRecords); err != nil {
			return Backlog{}, err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return Backlog{}, domain.Errorf(domain.TooLarge, "line %d is longer than the limit of %d bytes", number, maxPartBytes).
			Next(nothingStored).With(domain.Details{Line: number, Limit: maxPartBytes})
	}
	return mapBeads(issues), lines.Err()
}

// parseBeadsLine returns an error that completes the sentence "Line 3 …".
func parseBeadsLine(line []byte) (issue beadsIssue, isIssue bool, err error) {
	switch line = bytes.TrimSpace(line); {
	case len(line) == 0:
		return issue, false, nil
	case !utf8.Valid(line):
		return issue, false, errors.New("is not UTF-8")
	case bytes.HasPrefix(line, []byte("<<<<<<<")):
		return issue, false, errors.New("starts a git conflict that was never resolved")
	case line[0] != '{':
		return issue, false, errors.New("is not a JSON object, and a beads export has one on each line")
	}

	err = json.Unmarshal(line, &issue)
	mistyped, isMistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err != nil && !isMistyped:
		return issue, false, fmt.Errorf("is not one whole JSON object: %w", err)
	case issue.Type != "" && !strings.EqualFold(issue.Type, "issue"):
		return issue, false, nil
	case isMistyped:
		return issue, false, fmt.Errorf("has a JSON %s for %q, where beads writes another type", mistyped.Value, mistyped.Field)
	}
	issue.ID = strings.TrimSpace(issue.ID)
	switch {
	case issue.ID == "":
		return issue, false, errors.New(`has no "id"`)
	case strings.TrimSpace(issue.Title+issue.Status) == "":
		return issue, false, errors.New(`has no "title"`)
	}
	return issue, true, nil
}
