package hosts

import (
	"fmt"
	"iter"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain/agent"
)

// Process is one run of a program. Its start tells it from a later one with the same id.
type Process struct {
	PID   int   `json:"pid"`
	Start int64 `json:"start"`
}

func (p Process) String() string {
	return fmt.Sprintf("%d-%d", p.PID, p.Start)
}

// IsAlive reports whether the process still runs.
func (p Process) IsAlive() bool {
	now, _, err := lookUp(p.PID)
	return err == nil && now == p
}

// WithVariable returns the other processes that were started with a variable, given as NAME=VALUE, as far as they may be looked at.
func WithVariable(variable string) (found []Process) {
	for _, pid := range allProcessIDs() {
		if process, _, err := lookUp(pid); err == nil && pid != os.Getpid() && slices.Contains(environmentOf(pid), variable) {
			found = append(found, process)
		}
	}
	return found
}

// ancestors yields the parent of this process, then its parent, and so on.
func ancestors() iter.Seq[Process] {
	return func(yield func(Process) bool) {
		for pid := os.Getppid(); pid > 0; {
			process, parent, err := lookUp(pid)
			if err != nil || !yield(process) {
				return
			}
			pid = parent
		}
	}
}

// ProcessOfHook returns the host that has run this hook: the nearest ancestor that is not a shell started for the purpose.
// It is the zero value if the system will not say.
func ProcessOfHook(host agent.Host) Process {
	for process := range ancestors() {
		if !isWrapper(host, argumentsOf(process.PID)) {
			return process
		}
	}
	return Process{}
}

func isWrapper(host agent.Host, arguments []string) bool {
	if len(arguments) == 0 || !slices.Contains([]string{"sh", "bash", "dash", "zsh", "fish", "ksh"}, strings.TrimPrefix(path.Base(arguments[0]), "-")) {
		return false
	}
	// How Cursor hands a command to the shell is not documented.
	return host == agent.Cursor || slices.ContainsFunc(arguments, func(script string) bool {
		return strings.Contains(script, "sinaris hook ") && !strings.ContainsAny(script, ";\n")
	})
}
