package planfiles

import (
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/task"
)

// Checks returns the commands that the checkout's own designs and journeys hold. One that cannot be read holds none.
func (c Checkout) Checks() (commands []string) {
	for _, kind := range []document.Kind{document.PhaseKind, document.JourneyKind} {
		paths, _ := c.List(kind)
		for _, path := range paths {
			if files, err := c.read([]string{path}); err == nil {
				commands = append(commands, ChecksOf(kind, files[0])...)
			}
		}
	}
	return commands
}

// ChecksOf returns the commands of one file, as the Hub stores them.
func ChecksOf(kind document.Kind, file document.File) (commands []string) {
	switch kind {
	case document.JourneyKind:
		return evaluator.Commands(document.ReadJourney(file, new(document.Findings)).Checkpoints)
	case document.PhaseKind:
		for _, t := range document.ReadDesign(file, new(document.Findings)).Tasks {
			commands = append(commands, domain.Map(task.Commands(t.Criteria), domain.Prose)...)
		}
	default:
	}
	return commands
}
