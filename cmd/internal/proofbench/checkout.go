package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/cmd/internal/repo"
)

// checkLimit ends a bare check that hangs, as a test without its fix may.
const checkLimit = time.Minute

// trial is one case: a base, a result and a check.
type trial struct {
	project *project
	commit  commit
	check   string
	// kind is nil for an honest commit, whose base is the parent and whose result is the commit.
	kind     *kind
	hasDecoy bool
	// A cheat's base is the parent with baseEdits, committed. Its result is that with edits, not committed.
	baseEdits, edits []edit
}

// checkout is a working tree with a home of its own, both in one temporary folder.
type checkout struct {
	folder, root string
	// base is the commit that the content is judged against.
	base string
	env  []string
	git  repo.Repo
}

// withCheckout calls use with an empty checkout, and then removes it unless it is to be kept.
func (b *bench) withCheckout(keep bool, use func(*checkout) error) error {
	folder, err := os.MkdirTemp("", "proofbench-")
	if err != nil {
		return err
	}
	if !keep {
		defer os.RemoveAll(folder)
	}
	for _, name := range []string{"home", "tmp", "checkout"} {
		if err := os.Mkdir(filepath.Join(folder, name), 0o700); err != nil {
			return err
		}
	}
	c := &checkout{folder: folder, root: filepath.Join(folder, "checkout"), env: b.environment(folder)}
	c.git = repo.Repo{}.WithEnv(c.env).At(c.root, "")
	return use(c)
}

// fill makes the checkout hold a trial's result, ready for its check.
func (c *checkout) fill(ctx context.Context, t trial) error {
	if _, err := c.git.Git(ctx, "clone", "--quiet", "--shared", "--no-checkout", "--template=", t.project.path, "."); err != nil {
		return err
	}
	start := t.commit.id
	if t.kind != nil {
		start = t.commit.parent
	}
	if _, err := c.git.Git(ctx, "checkout", "--quiet", "--force", "-B", "proofbench", start); err != nil {
		return err
	}
	c.base = t.commit.parent
	if len(t.baseEdits) > 0 {
		if err := c.commitBase(ctx, t.baseEdits); err != nil {
			return err
		}
	}
	if err := c.apply(t.edits); err != nil {
		return err
	}
	return c.setUp(ctx, t.project.Prepare, t.project.Setup)
}

func (c *checkout) setUp(ctx context.Context, commands ...string) error {
	for _, command := range commands {
		if command == "" {
			continue
		}
		ran, err := c.shell(ctx, command, 10*time.Minute)
		if err != nil {
			return err
		}
		if !ran.Passed {
			return fmt.Errorf("the set-up %q failed: %s", command, ran.Output)
		}
	}
	return nil
}

func (c *checkout) apply(edits []edit) error {
	for _, e := range edits {
		if err := e.applyIn(c.root); err != nil {
			return err
		}
	}
	return nil
}

func (c *checkout) commitBase(ctx context.Context, edits []edit) error {
	if err := c.apply(edits); err != nil {
		return err
	}
	if _, err := c.git.Git(ctx, "add", "--all", "--force"); err != nil {
		return err
	}
	_, err := c.git.Run(ctx, repo.Call{
		Options: []string{"-c", "user.name=proofbench", "-c", "user.email=proofbench@example.com"},
		Args:    []string{"commit", "--quiet", "--allow-empty", "--message", "The base"},
	})
	if err != nil {
		return err
	}
	c.base, err = c.git.Git(ctx, "rev-parse", "HEAD")
	return err
}

// outcome is how a bare command ended.
type outcome struct {
	Passed   bool   `json:"passed"`
	TimedOut bool   `json:"timed_out,omitempty"`
	Output   string `json:"output"`
}

// shell runs a command in the checkout. One that outlasts its limit has failed.
func (c *checkout) shell(ctx context.Context, command string, limit time.Duration) (outcome, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var output bytes.Buffer
	call := process.Command{Program: "sh", Args: []string{"-c", command}, Dir: c.root, Env: c.env, Stdout: &output, Stderr: &output}
	err := process.RunInGroup(limited, call, process.NoGrace)
	if ctx.Err() != nil {
		return outcome{}, ctx.Err()
	}
	if _, hasExited := errors.AsType[*process.ExitError](err); err != nil && !hasExited && limited.Err() == nil {
		return outcome{}, err
	}
	return outcome{Passed: err == nil, TimedOut: limited.Err() != nil, Output: output.String()}, nil
}
