package work

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/judge"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/toolchain"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
)

// DefaultMutateLimit is how long undoing hunks goes on.
const DefaultMutateLimit = 5 * time.Minute

// ProveRequest is a branch to judge, with no task.
type ProveRequest struct {
	// Base is anything that git takes for a commit. The work is what the checkout has since it forked from that, committed or not.
	Base   string
	Checks []string
	// Setup prepares each clean copy. Paths are globs of the files that the work is in.
	Setup string
	Paths []string
	Limit time.Duration
	// MutateLimit, if set, is how long to spend on undoing the work hunk by hunk.
	MutateLimit time.Duration
}

// ProveResult is the verdict on a branch.
type ProveResult struct {
	Proof task.Assurance `json:"proof" enum:"proved,weak,unproved,broken" doc:"broken if a check fails, and unproved if the work is refused."`
	// Held says that a task with this work would go to a person.
	Held   bool         `json:"held"`
	Doubts proof.Doubts `json:"doubts" nullable:"false"`
	// Base is the commit that the work is measured from.
	Base string `json:"base"`
	// Checks are the runs in the checkout itself, and Runs are all.
	Checks    []proof.Run      `json:"checks" nullable:"false"`
	Runs      []judge.Trial    `json:"runs" nullable:"false"`
	Mutations *judge.Mutations `json:"mutations,omitempty"`
}

// Prove gives the verdict that a task would get for the work in a checkout, and calls no Hub. The checks run where the user stands.
// If one fails, or the work would be refused or go to a person, it returns a [Failed].
func Prove(ctx context.Context, env Env, request ProveRequest) (ProveResult, error) {
	ctx, stop := env.Interruptible(ctx)
	defer stop()
	judgement, err := request.judgement(ctx, env)
	if err != nil {
		return ProveResult{}, err
	}
	verdict, err := judge.Judge(ctx, judgement)
	result := ProveResult{
		Proof: task.Proved, Held: verdict.Doubts.AreHolding(), Doubts: append(proof.Doubts{}, verdict.Doubts...), Base: judgement.Base.Commit,
		Checks: verdict.Runs, Runs: verdict.Trials,
	}
	switch refusal, isRefusal := errors.AsType[*domain.Error](err); {
	case isRefusal && refusal.Code == domain.ProofRequired:
		result.Proof = task.Unproved
		return result, Fail(refusal, result)
	case isRefusal && strings.Contains(refusal.Hint, "--setup-command"):
		return result, refusal.Next("mend what it needs, or give another --setup")
	case err != nil:
		return result, err
	case !verdict.HasPassed():
		result.Proof = task.Broken
		return result, Fail(domain.Errorf(domain.ProofRequired, "a check fails, so nothing else was tried").Next("mend the work, and run this again"), result)
	case result.Doubts.AreWeakening():
		result.Proof = task.Weak
	}
	request.suggestSetup(judgement.Repo, result.Doubts)
	if result.Held {
		gravest := result.Doubts[0]
		return result, Fail(domain.Errorf(domain.ApprovalRequired, "this change would go to a person: %s", gravest.Code.Words()).Next("%s", gravest.Hint), result)
	}
	if request.MutateLimit > 0 {
		mutations, err := verdict.Mutate(ctx, request.MutateLimit)
		result.Mutations = &mutations
		return result, err
	}
	return result, nil
}

func (r ProveRequest) judgement(ctx context.Context, env Env) (judge.Request, error) {
	for _, check := range r.Checks {
		if err := domain.RequireText("check", check, domain.MaxLineLength); err != nil {
			return judge.Request{}, err
		}
	}
	for _, glob := range r.Paths {
		if err := task.CheckPath(glob); err != nil {
			return judge.Request{}, err
		}
	}
	dir, err := filepath.Abs(env.Checkout.Dir)
	if err != nil {
		return judge.Request{}, err
	}
	here, err := env.repoAt(dir)
	if err != nil {
		return judge.Request{}, err
	}
	base, baseTime, err := forkFrom(ctx, here, r.Base)
	if err != nil {
		return judge.Request{}, err
	}
	request, err := newJudgement(env, here, domain.Distinct(r.Checks), r.Limit)
	request.Base, request.Given, request.Setup = repo.State{Commit: base}, r.Paths, typedSetup(env, r.Setup)
	request.IsNew = func(file string) bool {
		isLocalState := strings.HasPrefix(path.Base(file), ".env") || (r.Setup == "" && isInstalled(file))
		return !isLocalState && !repo.ChangedAt(filepath.Join(here.Top(), file)).Before(baseTime)
	}
	return request, err
}

// isInstalled reports whether a file is in a folder that a package manager or a build fills. With no claim to go by, those count as there before the work.
func isInstalled(file string) bool {
	folders := []string{"node_modules", ".venv", "venv", "site-packages", "vendor", ".yarn", ".tox", "dist", "build", "target"}
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return slices.Contains(folders, folder) || strings.HasSuffix(folder, ".egg-info")
	})
}

// forkFrom returns the last commit that the checkout shares with another, and when that was made.
func forkFrom(ctx context.Context, here repo.Repo, ref string) (commit string, madeAt time.Time, err error) {
	named, err := here.Resolve(ctx, ref)
	if err != nil {
		if !repo.IsRepository(ctx, here.Top()) {
			return "", madeAt, err
		}
		return "", madeAt, domain.Errorf(domain.NotFound, "git knows no commit %.200q here", ref).
			Next("name the branch that the work is for, such as main or origin/main; a shallow clone needs `git fetch --unshallow` first")
	}
	if commit, err = here.Git(ctx, "merge-base", "HEAD", named); err != nil {
		return "", madeAt, domain.Errorf(domain.Invalid, "this checkout shares no history with %.200q", ref).
			Next("name the branch that the work is for; a shallow clone needs `git fetch --unshallow` first")
	}
	seconds, err := here.Git(ctx, "log", "--max-count=1", "--no-show-signature", "--format=%ct", commit, "--")
	if err != nil {
		return "", madeAt, err
	}
	unix, err := strconv.ParseInt(seconds, 10, 64)
	return commit, time.Unix(unix, 0), err
}

// suggestSetup names the flag that would lift a doubt about ignored files, where the project's files tell its value.
func (r ProveRequest) suggestSetup(here repo.Repo, doubts proof.Doubts) {
	at := slices.Index(doubts.Codes(), proof.NeedsIgnoredFiles)
	if at < 0 || r.Setup != "" {
		return
	}
	files := toolchain.Files(func(name string) (string, bool) {
		text, err := os.ReadFile(filepath.Join(here.Root(), name))
		return string(text), err == nil
	})
	if command := files.SetupCommand(); command != "" && !strings.Contains(command, "'") {
		doubts[at].Hint = "have each clean copy install them: add --setup '" + command + "'"
	}
}
