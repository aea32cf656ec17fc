package domaintest

import (
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/proof"
)

// Journey returns a journey with a checkpoint for each judge: "agent", "person", or else a command.
func Journey(key, frontMatter string, judges ...string) document.File {
	lines := []string{"---", frontMatter, "---", "# Journey " + key, "## Checkpoints"}
	for _, judge := range judges {
		if lines = append(lines, "- It suits "+judge+"."); judge == "agent" || judge == "person" {
			lines = append(lines, "  - Judge: "+judge)
		} else {
			lines = append(lines, "  - Check: `"+judge+"`")
		}
	}
	return document.File{Path: ".sinaris/journeys/" + key + ".md", Content: strings.Join(lines, "\n") + "\n"}
}

// OverJourney returns the request that saves a journey over its latest revision.
func (w *World) OverJourney(file document.File) plan.PublishRequest {
	latest, _ := w.Evaluator.ShowJourney(w.tb.Context(), w.Person, document.JourneyKind.Key(file.Path), plan.ShowRequest{}) // A new one has revision 0.
	return plan.PublishRequest{File: file, Revision: latest.Journey.Revision}
}

// SaveJourney has the person save one, and returns its id.
func (w *World) SaveJourney(file document.File) string {
	w.tb.Helper()
	result, err := w.Evaluator.SaveJourney(w.tb.Context(), w.Person, w.OverJourney(file))
	require.NoError(w.tb, err, "%#v", err)
	return result.Journey.ID.String()
}

// StartRun starts a run on some content, in which every check passes but the failing ones. It returns the run's id.
func (w *World) StartRun(actor domain.Actor, journey, fingerprint string, failing ...string) string {
	w.tb.Helper()
	content := evaluator.Content{Fingerprint: fingerprint}
	started, err := w.Evaluator.Start(w.tb.Context(), actor, journey, content)
	require.NoError(w.tb, err)
	runs := domain.Map(started.Run.Commands(), func(command string) proof.Run {
		if slices.Contains(failing, command) {
			return proof.Run{Command: command, ExitStatus: 1, Output: "it broke"}
		}
		return proof.Run{Command: command}
	})
	_, err = w.Evaluator.RecordChecks(w.tb.Context(), actor, started.Run.ID.String(), evaluator.ChecksReport{Runs: runs, Content: content})
	require.NoError(w.tb, err)
	return started.Run.ID.String()
}

// RunJourney is [World.StartRun] by the person, who then finishes it.
func (w *World) RunJourney(journey, fingerprint string, failing ...string) evaluator.Run {
	w.tb.Helper()
	result, err := w.Evaluator.Finish(w.tb.Context(), w.Person, w.StartRun(w.Person, journey, fingerprint, failing...))
	require.NoError(w.tb, err)
	return result.Run
}
