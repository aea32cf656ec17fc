// Package importer reads other tools' backlogs into records. It only translates:
// what to do with a dangling edge, a cycle or a second import is the Hub's to decide.
package importer

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
)

// Progress is told how much there is to read, and returns what is told of each part that has been.
type Progress func(total int64) (advance func(int))

// Format is one tool's way to store a backlog.
type Format struct {
	Name string
	// Read takes the backlog's file, its folder, or the project's root.
	Read func(path string, progress Progress) (Backlog, error)
	// signs are patterns, from a project's root, of which any shows that the tool is in use.
	signs []string
}

// Formats returns every format that can be imported.
func Formats() []Format {
	return []Format{
		{"beads", readBeads, []string{".beads/issues.jsonl", ".beads/config.yaml", ".beads/*.db"}},
		{"taskmaster", readTaskMaster, []string{".taskmaster/tasks/tasks.json", "tasks/tasks.json"}},
		{"backlog", readBacklogMD, []string{"backlog/tasks", "backlog/config.yml", ".backlog/tasks", ".backlog/config.yml"}},
		{"openspec", readOpenSpec, []string{"openspec/changes"}},
		{"speckit", readSpecKit, []string{"specs/*/spec.md", "specs/*/tasks.md"}},
	}
}

// InUse returns the names of the formats that a project shows signs of.
func InUse(root string) (names []string) {
	for _, format := range Formats() {
		if slices.ContainsFunc(format.signs, func(sign string) bool {
			matches, _ := fs.Glob(os.DirFS(root), sign) // Only a malformed pattern fails.
			return len(matches) > 0
		}) {
			names = append(names, format.Name)
		}
	}
	return names
}

// Backlog is what was read.
type Backlog struct {
	Records  []importing.Record
	Warnings []string

	// uses counts the records that were written with each id.
	uses map[string]int
}

func (b *Backlog) warn(format string, arguments ...any) {
	b.Warnings = append(b.Warnings, fmt.Sprintf(format, arguments...))
}

func (b *Backlog) warnOf(record importing.Record, format string, arguments ...any) {
	b.warn("%s: %s %s", record.Place, record.ExternalID, fmt.Sprintf(format, arguments...))
}

// begin returns a record whose id no other has. An id that is repeated gets #2, #3 and so on.
func (b *Backlog) begin(place, id string) importing.Record {
	if b.uses == nil {
		b.uses = map[string]int{}
	}
	written := id
	for id = domain.Head(domain.Storable(id), domain.MaxTitleLength-20); b.uses[id] > 0; {
		b.uses[id]++
		id = fmt.Sprint(id, "#", b.uses[id])
	}
	b.uses[id] = 1
	if strings.HasPrefix(id, written+"#") {
		b.warn("%s: an earlier record has the id %s; imported as %s", place, written, id)
	} else if id != written {
		b.warn("%s: the id %.100q cannot be kept as it is; imported as %s", place, written, id)
	}
	return importing.Record{ExternalID: id, Place: place}
}

func (b *Backlog) add(record importing.Record) error {
	b.Records = append(b.Records, record)
	return domain.CheckCount("tasks", len(b.Records), domain.MaxImportRecords)
}

// status looks a word up in a tool's own.
func (b *Backlog) status(record importing.Record, written string, known map[string]task.Status) task.Status {
	status, isKnown := known[keyword(written)]
	if !isKnown && strings.TrimSpace(written) != "" {
		b.warnOf(record, "has the unknown status %.100q; imported as open", written)
	}
	if !isKnown {
		return task.Open
	}
	return status
}

func (b *Backlog) priority(record importing.Record, written string) *int32 {
	if written = strings.TrimSpace(written); written == "" {
		return nil
	}
	priority, ok := parsePriority(written)
	if !ok {
		b.warnOf(record, "has the unknown priority %.100q; imported without one", written)
		return nil
	}
	return &priority
}

func (b *Backlog) date(record importing.Record, written string) time.Time {
	date, ok := parseDate(written)
	if !ok {
		b.warnOf(record, "has the date %.100q, which is not of the form 2026-01-31T09:00:00Z; imported without it", written)
	}
	return date
}
