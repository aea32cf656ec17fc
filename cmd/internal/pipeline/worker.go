package pipeline

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/sinaris/sinaris/cmd/internal/checks"
	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/cmd/internal/patch"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/cmd/internal/specialist"
	"github.com/sinaris/sinaris/domain"
	record "github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/proof"
)

// Worker carries out the steps of one run. It writes nothing in the checkout.
type Worker struct {
	Goal    string
	Setup   Setup
	Folder  Folder
	Place   repo.Repo
	Library Library
	Meter   *Meter
	// Checks are the commands that may be run on the patch. With none, Unchecked says why.
	Checks    []string
	Unchecked string

	Search func(ctx context.Context, query string) (string, error)
	// OutsideTools returns the tools of MCP servers that a specialist has been granted.
	OutsideTools func(ctx context.Context, specialist string) []specialist.Tool
}

// Do is for [Schedule].
func (w Worker) Do(ctx context.Context, step *record.Step, graph []record.Step) error {
	var p patch.Patch
	if step.Round > 0 {
		var err error
		if p, err = w.Folder.Patch(graph); err != nil {
			return err
		}
	}
	switch judges := step.Round > 0 && !step.Edits; {
	case judges && len(p) == 0:
		return Skip("there is no patch")
	case step.Specialist == record.Checker:
		return w.check(ctx, step, p)
	case judges && slices.ContainsFunc(record.LastRound(graph), hasFailedChecks) && hasRoundsLeft(graph, w.Setup.Limits.Rounds):
		return Skip("the checks failed, so the patch goes back first")
	}
	return w.consult(ctx, step, graph, p)
}

func hasFailedChecks(step record.Step) bool {
	return step.Specialist == record.Checker && step.HasObjection()
}

func (w Worker) consult(ctx context.Context, step *record.Step, graph []record.Step, p patch.Patch) error {
	s, err := w.Library.Specialist(step.Specialist)
	if err != nil {
		return err
	}
	draft, err := patch.NewDraft(ctx, w.Place, p)
	if err != nil {
		return err
	}
	defer draft.Close()
	view := specialist.View{Place: w.Place, Draft: draft, Search: w.Search}
	c := specialist.Consultation{
		Specialist: s, Assignment: w.assignment(*step, graph, p), Tools: append(view.ToolsOf(s, step.Edits), w.OutsideTools(ctx, s.Name)...),
		Ask: func(ctx context.Context, request llm.Request) (llm.Reply, error) {
			return w.Meter.ask(ctx, step, request)
		},
		WantsDesign: w.Setup.Design != nil && s.Returns == specialist.Plan,
	}
	if step.Recruits {
		c.Roster = w.rosterFor(graph)
		c.Accept = func(output record.Output) error {
			_, err := withTeam(graph, step.Key, output.Team)
			return err
		}
	}
	output, err := c.Run(ctx)
	step.ToolCalls += c.ToolCalls
	if err == nil && step.Edits {
		err = w.Folder.write(patchFile(*step), draft.Patch())
	}
	if err == nil {
		step.Output = &output
	}
	return err
}

// rosterFor returns the specialists that a run does not have yet.
func (w Worker) rosterFor(graph []record.Step) (roster []specialist.Specialist) {
	for _, item := range w.Library.Specialists() {
		isIn := slices.ContainsFunc(graph, func(step record.Step) bool { return step.Specialist == item.Name || step.Key == item.Name })
		if item.Problem == "" && !isIn {
			roster = append(roster, item.Specialist)
		}
	}
	return roster
}

// check makes its scratch copy anew, so nothing that an earlier round's checks left behind can make these pass.
func (w Worker) check(ctx context.Context, step *record.Step, p patch.Patch) error {
	if len(w.Checks) == 0 {
		return Skip(w.Unchecked)
	}
	scratch := w.Folder.path("scratch")
	if err := os.RemoveAll(scratch); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	root, err := p.CopyOnto(ctx, w.Place, scratch)
	if err != nil {
		return err
	}
	runs, passed := make([]proof.Run, len(w.Checks)), 0
	for i, command := range w.Checks {
		if runs[i], err = checks.RunUnapproved(ctx, checks.Folder(root), command, w.Setup.Limits.CheckTime); err != nil {
			return err
		}
		if runs[i].Command, err = secrets.Redact(command, os.Environ()); err != nil {
			return err
		}
		runs[i].Output = domain.Tail(runs[i].Output, domain.MaxStepBytes/8/len(runs))
		if runs[i].HasPassed() {
			runs[i].Output = ""
			passed++
		}
	}
	step.Output = &record.Output{Summary: fmt.Sprintf("Passed: %d of %d.", passed, len(runs)), Checks: runs}
	return nil
}
