package planfiles

import (
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/task"
)

// Checks returns the commands that the checkout's own designs hold. One that cannot be read holds none.
func (c Checkout) Checks() (commands []string) {
	paths, _ := c.List(document.PhaseKind)
	for _, path := range paths {
		if files, err := c.read([]string{path}); err == nil {
			commands = append(commands, ChecksOf(files[0])...)
		}
	}
	return commands
}

// ChecksOf returns the commands of one design, as the Hub stores them.
func ChecksOf(design document.File) (commands []string) {
	for _, t := range document.ReadDesign(design, new(document.Findings)).Tasks {
		commands = append(commands, domain.Map(task.Commands(t.Criteria), domain.Prose)...)
	}
	return commands
}
