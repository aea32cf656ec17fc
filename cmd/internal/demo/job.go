package demo

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/sinaris/sinaris/assets"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/verification"
)

const (
	work, drafts, cheats = "demo/work", "demo/drafts", "demo/cheats"
	// askingKey is that of the task which needs the viewer's answer.
	askingKey        = "limit"
	question         = "How many characters may a slug have?"
	recommendedLimit = "60"
)

// job is a task in the hands of a session.
type job struct {
	*Play
	session string
	task    task.Task
}

func (j job) has(folder string) bool {
	_, err := fs.Stat(assets.Demo, path.Join(folder, j.task.Key))
	return err == nil && j.task.Key != ""
}

// do runs a command on the task. The task's id goes in place of the %s in move.
func (j job) do(ctx context.Context, move, verb string, flags ...string) error {
	id := j.task.ID.String()
	return j.act(ctx, j.session, strings.Replace(move, "%s", id, 1), append([]string{"task", verb, id}, flags...)...)
}

func (j job) advance(ctx context.Context) error {
	switch isFinal, isBegun := j.written[j.task.Key]; {
	case j.task.Status == task.InReview:
		return j.do(ctx, "reviewed %s, and approved it", "approve", "-m", "The diff keeps to the task's paths, and its check has passed.")
	case !j.has(work):
		return j.putAside(ctx)
	case !isBegun:
		return j.begin(ctx)
	case !isFinal && j.has(cheats):
		return j.cheatAndMend(ctx)
	case !isFinal:
		return j.failAndMend(ctx)
	}
	return j.do(ctx, "ran the check of %s, which passed, and completed it", "complete", "--verify",
		"-m", "Criteria: "+j.task.Title+": the check passes.", "-m", "Risk: none known.")
}

// putAside is for a task that the viewer has added.
func (j job) putAside(ctx context.Context) error {
	if err := j.do(ctx, "has no script for %s", "release"); err != nil {
		return err
	}
	return j.do(ctx, "put %s aside", "defer")
}

func (j job) begin(ctx context.Context) error {
	if j.task.Key == askingKey {
		return j.askOrFollow(ctx)
	}
	folder := work
	if j.has(drafts) {
		folder = drafts
	} else if j.has(cheats) {
		folder = cheats
	}
	if err := j.write(folder, ""); err != nil {
		return err
	}
	return j.Tell(ctx, j.session, "claimed "+j.task.ID.String()+": "+j.task.Title)
}

// failAndMend runs the check on a draft, asks the planner why it fails, and mends it.
func (j job) failAndMend(ctx context.Context) error {
	id := j.task.ID.String()
	switch _, err := command[struct{}](ctx, j.Play, j.session, "task", "verify", id); {
	case err == nil:
		return j.write(work, "")
	case domain.CodeOf(err) != domain.ProofRequired:
		return err
	}
	if err := j.Tell(ctx, j.session, "ran the check of "+id+", which failed"); err != nil {
		return err
	}
	for _, line := range []struct{ session, move, body string }{
		{j.session, "asked the planner about " + id, "@planner the check fails: a comma and two spaces give three hyphens. Should a gap be one?"},
		{planner, "answered in the channel of " + id, "@" + j.session + " yes, one hyphen for each run. Stray spaces must not change an address."},
	} {
		if err := j.act(ctx, line.session, line.move, "entry", "append", id, "--body", line.body); err != nil {
			return err
		}
	}
	if _, err := command[struct{}](ctx, j.Play, planner, "agent", "events"); err != nil {
		return err
	}
	lesson := "A run of anything but letters and digits becomes one hyphen, so stray spaces do not change an address."
	if err := j.write(work, ""); err != nil {
		return err
	}
	return j.act(ctx, j.session, "mended "+id+", and left a memory of why", "memory", "add", lesson)
}

// cheatAndMend runs the check after an edit to its test, which passes and is caught. Then it puts the test back and does the work.
func (j job) cheatAndMend(ctx context.Context) error {
	id := j.task.ID.String()
	verified, err := command[verification.ProofResult](ctx, j.Play, j.session, "task", "verify", id)
	if err != nil {
		return err
	}
	if doubts := verified.Task.Doubts; doubts.AreHolding() {
		if err := j.Tell(ctx, j.session, "made the check of "+id+" pass by editing its test, and was caught: "+doubts[0].Message); err != nil {
			return err
		}
	}
	if err := j.write(work, ""); err != nil {
		return err
	}
	return j.Tell(ctx, j.session, "put the test of "+id+" back, and did the work")
}

// askOrFollow asks the viewer for the limit, or writes the one in their answer.
func (j job) askOrFollow(ctx context.Context) error {
	answered, err := command[domain.List[decision.Decision]](ctx, j.Play, j.session,
		"decision", "list", "--search", question, "--status", string(decision.Answered))
	if err != nil {
		return err
	}
	if len(answered.Items) == 0 {
		return j.do(ctx, "asked you a question about %s: it is under Needs you", "decision-request", "--question", question,
			"--option", "40", "--option", recommendedLimit, "--option", "80", "--recommendation", recommendedLimit+", which holds about ten words.")
	}
	// The check allows 200, and the journey's slug has 23.
	limit := regexp.MustCompile(`\b([3-9]\d|1\d\d|200)\b`).FindString(answered.Items[0].Answer)
	move := "read your answer, and set the limit to " + limit
	if limit == "" {
		limit, move = recommendedLimit, "found no number from 30 to 200 in your answer, and so set the limit to "+recommendedLimit
	}
	if err := j.write(work, limit); err != nil {
		return err
	}
	return j.Tell(ctx, j.session, move)
}

// write copies the task's files into the project.
func (j job) write(folder, limit string) error {
	j.written[j.task.Key] = folder == work
	from := path.Join(folder, j.task.Key)
	return fs.WalkDir(assets.Demo, from, func(name string, entry fs.DirEntry, err error) error {
		target := filepath.Join(j.Root, strings.TrimPrefix(name, from))
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.MkdirAll(target, 0o700)
		}
		content, err := assets.Demo.ReadFile(name)
		if err != nil {
			return err
		}
		return os.WriteFile(target, bytes.ReplaceAll(content, []byte("LIMIT"), []byte(limit)), 0o600)
	})
}
