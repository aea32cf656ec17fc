package importer

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
)

// keyword folds the ways that people spell one word: "In Progress" and "in-progress" give "in_progress".
func keyword(written string) string {
	return strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(written, "-", " "))), "_")
}

func parsePriority(written string) (int32, bool) {
	if priority, named := map[string]int32{"critical": 0, "high": 1, "medium": 2, "low": 3}[keyword(written)]; named {
		return priority, true
	}
	priority, err := task.ParsePriority(strings.TrimSuffix(written, ".0"))
	return priority, err == nil
}

// parseDate reads a date that starts with its year, since only those are never ambiguous. With no zone it is UTC.
func parseDate(written string) (date time.Time, ok bool) {
	written = strings.ToUpper(strings.ReplaceAll(strings.TrimSpace(written), "/", "-"))
	if written == "" {
		return time.Time{}, true
	}
	written = strings.ReplaceAll(strings.Replace(written, " ", "T", 1), " ", "")
	for _, clock := range []string{"T15:04:05", "T15:04", ""} {
		for _, zone := range []string{"Z07:00", "Z0700", "Z07", "UTC", ""} {
			date, err := time.Parse("2006-1-2"+clock+zone, written)
			// A zone can push a date out of the years that JSON can carry.
			if year := date.UTC().Year(); err == nil && year >= 0 && year <= 9999 {
				return date.UTC(), true
			}
		}
	}
	return time.Time{}, false
}

// section returns a part of a body under its heading, or "" for blank text.
func section(heading, text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return "\n\n## " + heading + "\n\n" + domain.Prose(text)
}

// scalar is a JSON value that ought to be text. Whatever else it is stays as it was written, so 3.10 is not 3.1.
type scalar string

func (s *scalar) UnmarshalJSON(written []byte) error {
	if written[0] == '"' || written[0] == 'n' {
		return json.Unmarshal(written, (*string)(s))
	}
	*s = scalar(written)
	return nil
}

// fact is a field that a task has no place for.
type fact struct {
	name  string
	value scalar
}

func factsSection(heading string, facts []fact) string {
	var list strings.Builder
	for _, f := range facts {
		if value := domain.OneLine(string(f.value)); value != "" {
			fmt.Fprintf(&list, "- %s: %s\n", f.name, value)
		}
	}
	return section(heading, list.String())
}

// addCriteria keeps the text in the body too, if the criteria do not hold all of it.
func addCriteria(record *importing.Record, text string) {
	var hasMore bool
	if record.Criteria, hasMore = splitCriteria(text); hasMore {
		record.Body += section("Acceptance criteria", text)
	}
}

// splitCriteria makes a criterion of each list item, or else one of all the text.
// hasMore says that there is text beside the list, which the criteria do not hold.
func splitCriteria(text string) (criteria []task.Criterion, hasMore bool) {
	var items [][]string
	for line := range strings.SplitSeq(domain.Prose(text), "\n") {
		item, isItem := listItem(line)
		switch trimmed := strings.TrimSpace(line); {
		case trimmed == "":
		case isItem:
			items = append(items, []string{item})
		case len(items) > 0 && !strings.HasPrefix(line, trimmed):
			items[len(items)-1] = append(items[len(items)-1], trimmed)
		default:
			hasMore = true
		}
	}
	if len(items) == 0 && hasMore {
		return []task.Criterion{{Text: text}}, false
	}
	return domain.Map(items, func(lines []string) task.Criterion { return task.Criterion{Text: strings.Join(lines, "\n")} }), hasMore
}

// listItem returns the text of a Markdown list item, less its checkbox.
func listItem(line string) (text string, ok bool) {
	mark, text, _ := strings.Cut(strings.TrimSpace(line), " ")
	afterDigits := strings.TrimLeft(mark, "0123456789")
	isNumber := afterDigits != mark && (afterDigits == "." || afterDigits == ")")
	if !isNumber && !slices.Contains([]string{"-", "*", "+", "•"}, mark) {
		return "", false
	}
	for _, box := range []string{"[ ] ", "[x] ", "[X] "} {
		text = strings.TrimPrefix(strings.TrimSpace(text), box)
	}
	return text, true
}
