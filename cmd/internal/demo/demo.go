// Package demo plays a small project through the CLI: scripted sessions claim its tasks, write its files and run its real checks.
// Each move follows from what the Hub says, so a demo that was cut off carries on where it stood.
package demo

import (
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sinaris/sinaris/assets"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

// Name is that of the demo's workspace.
const Name = "Demo (scripted)"

// planner is the session that publishes the plan and walks the journey.
const planner = "planner"

// builders returns the sessions that do the tasks.
func builders() []string {
	return []string{"builder-1", "builder-2", "builder-3"}
}

// Play is one run of the demo.
type Play struct {
	// Root is the project's folder.
	Root string
	// Command runs sinaris there as a session, and returns its JSON output.
	Command func(ctx context.Context, session string, args ...string) []byte
	// Tell reports a move, and holds the next back for long enough to see it.
	Tell func(ctx context.Context, session, move string) error

	// written has the keys of the tasks whose files this run has written, and whether they are more than a draft.
	written map[string]bool
}

// unpack writes the project's plan and its one test into an empty folder, which it makes a git repository.
func unpack(ctx context.Context, root string) error {
	for from, to := range map[string]string{"demo/plan": ".sinaris", work + "/trim/checks": "checks"} {
		files, err := fs.Sub(assets.Demo, from)
		if err != nil {
			return err
		}
		if err := os.CopyFS(filepath.Join(root, to), files); err != nil {
			return err
		}
	}
	return repo.Create(ctx, root)
}

func command[T any](ctx context.Context, p *Play, session string, args ...string) (T, error) {
	var envelope struct {
		Data  T             `json:"data"`
		Error *domain.Error `json:"error"`
	}
	if err := json.Unmarshal(p.Command(ctx, session, args...), &envelope); err != nil || envelope.Error == nil {
		return envelope.Data, err
	}
	return envelope.Data, envelope.Error
}

// act runs a command, and tells of it if it worked.
func (p *Play) act(ctx context.Context, session, move string, args ...string) error {
	if _, err := command[struct{}](ctx, p, session, args...); err != nil {
		return err
	}
	return p.Tell(ctx, session, move)
}

// Plan publishes the documents. Doing so again changes nothing.
func (p *Play) Plan(ctx context.Context) error {
	in := func(name string) string { return filepath.Join(p.Root, ".sinaris", name) }
	for _, step := range []struct {
		move string
		args []string
	}{
		{"published the guide, with two milestones", []string{"guide", "publish"}},
		{"saved a design with seven tasks", []string{"phase", "save", in("phases/make-slugs.md")}},
		{"saved a design with one task", []string{"phase", "save", in("phases/limit-length.md")}},
		{"saved the journey that the gate depends on", []string{"evaluator", "journey", "save", in("journeys/publish-a-post.md")}},
	} {
		if err := p.act(ctx, planner, step.move, step.args...); err != nil {
			return err
		}
	}
	return nil
}

// Deliver does all the work that can be done, opens the gate, and returns the question that waits for the viewer, or nil.
func (p *Play) Deliver(ctx context.Context) (*decision.Decision, error) {
	if err := p.build(ctx); err != nil {
		return nil, err
	}
	if err := p.evaluate(ctx); err != nil {
		return nil, err
	}
	return p.openQuestion(ctx)
}

// build has the sessions take turns until none has anything to do.
func (p *Play) build(ctx context.Context) error {
	p.written = map[string]bool{}
	for isBusy := true; isBusy; {
		isBusy = false
		for _, session := range builders() {
			switch err := p.turn(ctx, session); {
			case err == nil:
				isBusy = true
			case domain.CodeOf(err) != domain.NoReadyTask:
				return err
			}
		}
	}
	return nil
}

// evaluate walks the journey, and fails unless the first milestone's gate is then open.
func (p *Play) evaluate(ctx context.Context) error {
	if err := p.act(ctx, planner, "walked the journey, and it passed", "evaluator", "run", "--all"); err != nil {
		return err
	}
	return p.act(ctx, planner, "found the delivery gate open", "evaluator", "gate", "--milestone", "first-release")
}

func (p *Play) openQuestion(ctx context.Context) (*decision.Decision, error) {
	open, err := command[domain.List[decision.Decision]](ctx, p, planner, "decision", "list", "--status", string(decision.Open))
	if len(open.Items) == 0 {
		return nil, err
	}
	return &open.Items[0], nil
}

// turn makes one move of a session. A claim gives it the task that it holds already.
func (p *Play) turn(ctx context.Context, session string) error {
	if _, err := command[struct{}](ctx, p, session, "agent", "events"); err != nil {
		return err
	}
	claimed, err := command[lifecycle.ClaimResult](ctx, p, session, "task", "claim")
	if err != nil {
		return err
	}
	return job{Play: p, session: session, task: claimed.Task}.advance(ctx)
}
