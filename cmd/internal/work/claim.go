package work

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/packet"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Claimed is a claim, with what the checkout has made of it.
type Claimed struct {
	lifecycle.ClaimResult
	Worktree *worktree.Worktree `json:"worktree,omitempty"`
	// Packet is the file that the work packet was written to.
	Packet string `json:"packet,omitempty"`
}

// Claim takes a task to work on in this checkout, and notes the content that its change will be measured from.
// A task that has a worktree already goes on there, and one that is claimed in another task's worktree gets its own.
func Claim(ctx context.Context, env Env, request lifecycle.ClaimRequest) (Claimed, error) {
	if env.IsOwnCheckout && isInTaskTree(ctx, env) {
		return ClaimWithWorktree(ctx, env, request)
	}
	// Git and the Hub take about as long as each other. With no base, a change is measured from the last commit before the claim.
	var base repo.State
	var hasBase bool
	var reading sync.WaitGroup
	reading.Go(func() { base, hasBase = presentState(ctx, env) })
	result, err := ops.TaskClaim.Call(ctx, env.Hub, request)
	reading.Wait()
	claimed := Claimed{ClaimResult: result}
	if err != nil || env.Checkout.ConfigFile == "" {
		return claimed, err
	}
	if hasBase && !claimed.Review {
		trees, err := treesOf(ctx, env)
		if err != nil {
			return claimed, undoClaim(ctx, env, claimed, err)
		}
		w, hasWorktree, err := trees.find(ctx, claimed.Task)
		if err != nil {
			return claimed, undoClaim(ctx, env, claimed, err)
		}
		if hasWorktree {
			return enterWorktree(ctx, trees, claimed, w.Target)
		}
		claimed.warnOfEarlierWorktree(trees, false)
		trees.Forget(trees.identify(claimed.Task))
		// An earlier attempt's note stays: its work, committed or not, is part of the task's change.
		if !readClaim(env.Checkout.Root, claimed.Task).exists() {
			claimed.warnOf(claimNote{Base: base}.write(env.Checkout.Root, claimed.Task))
		}
	}
	claimed.addPacket(ctx, env, env.Checkout.Root)
	return claimed, nil
}

// presentState gives false outside git, and if git fails.
func presentState(ctx context.Context, env Env) (state repo.State, isKnown bool) {
	here, err := env.Repo()
	if err != nil {
		return state, false
	}
	state, _, err = here.State(ctx, repo.Everything)
	return state, err == nil
}

// ClaimWithWorktree takes a task, and gives it a worktree that is set up, on a branch of its own. A review needs none.
// If the worktree cannot be made or set up, the claim is undone.
func ClaimWithWorktree(ctx context.Context, env Env, request lifecycle.ClaimRequest) (Claimed, error) {
	trees, err := treesOf(ctx, env)
	if err != nil {
		return Claimed{}, err
	}
	target, err := trees.Target(ctx)
	if err != nil {
		return Claimed{}, err
	}
	result, err := ops.TaskClaim.Call(ctx, env.Hub, request)
	claimed := Claimed{ClaimResult: result}
	if err != nil || claimed.Review {
		return claimed, err
	}
	return enterWorktree(ctx, trees, claimed, target)
}

func enterWorktree(ctx context.Context, trees trees, claimed Claimed, target string) (Claimed, error) {
	env, t := trees.env, claimed.Task
	_, hasBranch, err := trees.find(ctx, t)
	if err != nil {
		return claimed, undoClaim(ctx, env, claimed, err)
	}
	claimed.warnOfEarlierWorktree(trees, hasBranch)
	if !hasBranch && readClaim(env.Checkout.Root, t).exists() {
		claimed.Warnings = append(claimed.Warnings, "it was begun in this checkout, and what is not committed here stays here")
	}
	list, err := ops.TaskChecks.Call(ctx, env.Hub, t.ID.String())
	if err != nil {
		return claimed, undoClaim(ctx, env, claimed, err)
	}
	preparing, stop := holdLease(ctx, env, list.LeaseMS)
	w, err := trees.start(preparing, t, target)
	stop()
	if err != nil {
		return claimed, undoClaim(ctx, env, claimed, err)
	}
	claimed.Worktree = &w
	if problem := w.Problem(); problem != nil {
		claimed.Warnings = append(claimed.Warnings, problem.Message+": "+problem.Hint)
	}
	claimed.addPacket(ctx, env, w.Path)
	return claimed, nil
}

// warnOfEarlierWorktree tells of work that this claim goes on without.
func (c *Claimed) warnOfEarlierWorktree(trees trees, hasBranch bool) {
	if refusal := trees.CheckNotElsewhere(trees.identify(c.Task), hasBranch); refusal != nil {
		c.Warnings = append(c.Warnings, refusal.Message+"; this claim goes on without it")
	}
}

// undoClaim gives back a task that has got no worktree, unless the session held it before. It returns the refusal for cause.
func undoClaim(ctx context.Context, env Env, claimed Claimed, cause error) error {
	refusal := domain.Errorf(domain.Invalid, "%s", cause).Next("mend that, and claim it again")
	if known, isRefusal := errors.AsType[*domain.Error](cause); isRefusal {
		refusal = known
	}
	id, outcome := claimed.Task.ID, "you still hold it"
	if !claimed.AlreadyHeld {
		request := lifecycle.ReleaseRequest{Message: "It could not be given a worktree."}
		if _, err := ops.TaskRelease.Call(context.WithoutCancel(ctx), env.Hub, id.String(), request); err == nil {
			outcome = "the claim is undone"
		}
	}
	refusal.Message = fmt.Sprintf("%s got no worktree, and %s: %s", id, outcome, refusal.Message)
	return refusal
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

// WritePacket keeps a work packet in the tree at root, and returns its path: from the checkout's root if it is in this one.
// Outside any checkout it writes nothing.
func WritePacket(env Env, p packet.Packet, root string) (path string, err error) {
	if env.Checkout.ConfigFile == "" {
		return "", nil
	}
	local, name := checkout.LocalOf(root), "packets/"+p.Task.ID.String()+".md"
	if err := local.Write(name, []byte(p.Markdown())); err != nil {
		return "", err
	}
	if root != env.Checkout.Root {
		return local.Path(name), nil
	}
	return filepath.Rel(root, local.Path(name))
}

func missingWork(ctx context.Context, tree repo.Repo, dependencies []packet.Dependency) (warnings []string) {
	for _, dependency := range dependencies {
		switch branch, commit := domain.ValueOr(dependency.Change, task.Change{}).Whereabouts(); {
		case (branch == "" && commit == "") || !tree.Lacks(ctx, branch, commit):
		case commit != "":
			warnings = append(warnings, fmt.Sprintf("this checkout lacks the commit %s, in which %s was done on %s: merge, pull or land that first",
				commit, dependency.ID, cmp.Or(branch, "no branch")))
		default:
			warnings = append(warnings, fmt.Sprintf("%s was done on %s, which this checkout lacks: merge or land that first", dependency.ID, branch))
		}
	}
	return warnings
}
