package hosts

import (
	"path"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/domain/agent"
)

// ProcessOfHook returns the host that has run this hook: the nearest ancestor that is not a shell started for the purpose.
// It is the zero value if the system will not say.
func ProcessOfHook(host agent.Host) process.ID {
	for ancestor := range process.Ancestors() {
		if !isWrapper(host, ancestor.Arguments()) {
			return ancestor
		}
	}
	return process.ID{}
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
