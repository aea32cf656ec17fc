package process

import (
	"fmt"
	"iter"
	"os"
	"slices"
)

// ID names one run of a program. Its start tells it from a later one with the same PID.
type ID struct {
	PID   int   `json:"pid"`
	Start int64 `json:"start"`
}

func (id ID) String() string {
	return fmt.Sprintf("%d-%d", id.PID, id.Start)
}

// IsAlive reports whether the process still runs.
func (id ID) IsAlive() bool {
	now, _, err := lookUp(id.PID)
	return err == nil && now == id
}

// IsRunning reports whether any process runs with a PID.
func IsRunning(pid int) bool {
	_, _, err := lookUp(pid)
	return err == nil
}

// Arguments returns the process's command line, if it may be looked at.
func (id ID) Arguments() []string {
	return argumentsOf(id.PID)
}

// Ancestors yields the parent of this process, then its parent, and so on.
func Ancestors() iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for pid := os.Getppid(); pid > 0; {
			id, parent, err := lookUp(pid)
			if err != nil || !yield(id) {
				return
			}
			pid = parent
		}
	}
}

// withVariable returns the other processes that were started with a variable, as far as they may be looked at.
func withVariable(variable string) (found []ID) {
	for _, pid := range allProcessIDs() {
		if id, _, err := lookUp(pid); err == nil && pid != os.Getpid() && slices.Contains(environmentOf(pid), variable) {
			found = append(found, id)
		}
	}
	return found
}
