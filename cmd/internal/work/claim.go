package work

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/packet"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Claimed is a claim, with what the checkout has made of it.
type Claimed struct {
	lifecycle.ClaimResult
	Worktree *repo.Worktree `json:"worktree,omitempty"`
	// Packet is the file that the work packet was written to.
	Packet string `json:"packet,omitempty"`
}

// Claim takes a task to work on in this checkout, and notes the content that its change will be measured from.
// A task that has a worktree already goes on there.
func Claim(ctx context.Context, env Env, request lifecycle.ClaimRequest) (Claimed, error) {
	// Git and the Hub take about as long as each other. With no base, a change is measured from the last commit before the claim.
	var here repo.Repo
	var base repo.State
	var hasBase bool
	var reading sync.WaitGroup
	reading.Go(func() { here, base, hasBase = presentState(ctx, env) })
	result, err := ops.TaskClaim.Call(ctx, env.Hub, request)
	reading.Wait()
	claimed := Claimed{ClaimResult: result}
	if err != nil || env.Checkout.ConfigFile == "" {
		return claimed, err
	}

	// An earlier attempt's note stays: its work, committed or not, is part of the task's change.
	switch note := readClaim(env.Checkout.Root, claimed.Task); {
	case claimed.Review || !hasBase:
	case note.hasWorktree():
		return enterWorktree(ctx, env, claimed, here, note.Target)
	case !note.exists():
		claimed.warnOf(claimNote{Base: base}.write(env.Checkout.Root, claimed.Task))
	}
	claimed.addPacket(ctx, env, env.Checkout.Root)
	return claimed, nil
}

// presentState gives false outside git, and if git fails.
func presentState(ctx context.Context, env Env) (here repo.Repo, state repo.State, isKnown bool) {
	here, err := env.Repo()
	if err != nil {
		return here, state, false
	}
	state, _, err = here.State(ctx, repo.Covering(nil))
	return here, state, err == nil
}

// ClaimWithWorktree takes a task, and gives it a worktree and a branch of its own. A review needs none.
func ClaimWithWorktree(ctx context.Context, env Env, request lifecycle.ClaimRequest) (Claimed, error) {
	here, err := env.Repo()
	if err != nil {
		return Claimed{}, err
	}
	target, err := here.Target(ctx)
	if err != nil {
		return Claimed{}, err
	}
	result, err := ops.TaskClaim.Call(ctx, env.Hub, request)
	claimed := Claimed{ClaimResult: result}
	if err != nil || claimed.Review {
		return claimed, err
	}
	if note := readClaim(env.Checkout.Root, claimed.Task); note.exists() && note.Worktree == "" {
		claimed.Warnings = append(claimed.Warnings, "it was begun in this checkout, and what is not committed here stays here")
	}
	return enterWorktree(ctx, env, claimed, here, target)
}

func enterWorktree(ctx context.Context, env Env, claimed Claimed, here repo.Repo, target string) (Claimed, error) {
	t := claimed.Task
	worktree, err := here.OpenWorktree(ctx, t.ID, target)
	if err != nil {
		return claimed, domain.Errorf(domain.Invalid, "you hold %s, but it has no worktree: %s", t.ID, err).Next("mend that, and claim it again with --worktree")
	}
	claimed.Worktree = &worktree

	note := readClaim(worktree.Path, t)
	if !note.exists() {
		note = claimNote{Worktree: worktree.Path, Target: worktree.Target}
		note.Base, _ = worktree.Repo().ForkPoint(ctx, worktree.Target)
	}
	// Each copy is of use without the other: commands look for the note where they are run.
	claimed.warnOf(note.write(worktree.Path, t))
	claimed.warnOf(note.write(env.Checkout.Root, t))
	claimed.addPacket(ctx, env, worktree.Path)
	return claimed, nil
}

// warnOf reports a failure that comes after the claim, and must not hide that it was made.
func (c *Claimed) warnOf(err error) {
	if err != nil {
		c.Warnings = append(c.Warnings, err.Error())
	}
}

// addPacket writes the packet of a task that has more to it than its own text, and warns of work that the tree at root lacks.
func (c *Claimed) addPacket(ctx context.Context, env Env, root string) {
	if t := c.Task; t.Phase == nil && len(t.DependsOn) == 0 && t.Attempt == 1 && !c.Review {
		return
	}
	fetched, err := ops.TaskContext.Call(ctx, env.Hub, c.Task.ID.String(), packet.Request{})
	if err != nil {
		c.warnOf(err)
		return
	}
	c.Packet, err = WritePacket(env, fetched.Context, root)
	c.warnOf(err)
	if tree, err := env.repoAt(root); err == nil {
		c.Warnings = append(c.Warnings, missingWork(ctx, tree, fetched.Context.Dependencies)...)
	}
}

// WritePacket keeps a work packet in the tree at root, and returns its path from the checkout's root. Outside any checkout it writes nothing.
func WritePacket(env Env, p packet.Packet, root string) (path string, err error) {
	if env.Checkout.ConfigFile == "" {
		return "", nil
	}
	local, name := checkout.LocalOf(root), "packets/"+p.Task.ID.String()+".md"
	if err := local.Write(name, []byte(p.Markdown())); err != nil {
		return "", err
	}
	return filepath.Rel(env.Checkout.Root, local.Path(name))
}

func missingWork(ctx context.Context, tree repo.Repo, dependencies []packet.Dependency) (warnings []string) {
	for _, dependency := range dependencies {
		switch branch, commit := domain.ValueOr(dependency.Change, task.Change{}).Whereabouts(); {
		case branch+commit == "" || !tree.Lacks(ctx, branch, commit):
		case commit != "":
			warnings = append(warnings, fmt.Sprintf("this checkout lacks the commit %s, in which %s was done on %s: merge, pull or land that first",
				commit, dependency.ID, cmp.Or(branch, "no branch")))
		default:
			warnings = append(warnings, fmt.Sprintf("%s was done on %s, which this checkout lacks: merge or land that first", dependency.ID, branch))
		}
	}
	return warnings
}
