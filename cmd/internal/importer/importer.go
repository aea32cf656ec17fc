// Package importer reads other tools' backlogs into records. It only translates:
// what to do with a dangling edge, a cycle or a second import is the Hub's to decide.
package importer

import (
	"fmt"
	"io"

	"github.com/sinaris/sinaris/domain/task"
)

// Backlog is what was read.
type Backlog struct {
	Records  []task.Record
	Warnings []string
}

func (b *Backlog) warn(format string, arguments ...any) {
	b.Warnings = append(b.Warnings, fmt.Sprintf(format, arguments...))
}

// Watch wraps input of a known size, to show progress as it is read.
type Watch func(input io.Reader, size int64) io.Reader

// Format is one tool's way to store a backlog.
type Format struct {
	Name string
	// Read takes the backlog's file, its folder, or the project's root.
	Read func(path string, watch Watch) (Backlog, error)
}

// Formats returns every format that can be imported.
func Formats() []Format {
	return []Format{{Name: "beads", Read: readBeads}}
}
