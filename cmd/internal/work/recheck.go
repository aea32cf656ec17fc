package work

import (
	"cmp"
	"context"
	"slices"

	"github.com/sinaris/sinaris/cmd/internal/checks"
	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/judge"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task/verification"
	"github.com/sinaris/sinaris/handlers/ops"
)

// RecheckRequest says which done tasks to check again, and what to do about those that have broken.
type RecheckRequest struct {
	// All also takes the tasks whose checks have passed on this very content.
	All bool
	// OpenTasks opens a task for each that has broken, unless it has one.
	OpenTasks bool
	Checks    CheckOptions
}

// RecheckResult is how the done tasks stand in this checkout.
type RecheckResult struct {
	// Unchanged counts the tasks whose proof still holds, and Unlanded names those that fail because this checkout lacks their work.
	Unchanged int             `json:"unchanged"`
	Unlanded  []domain.TaskID `json:"unlanded"`
	Rechecked []Rechecked     `json:"rechecked"`
	Broken    []domain.TaskID `json:"broken"`
}

// Rechecked is one task whose checks were run again.
type Rechecked struct {
	ID     domain.TaskID `json:"id"`
	Title  string        `json:"title"`
	Passed bool          `json:"passed"`
	Proofs []proof.Proof `json:"proofs"`
	// Mend is the task that is to make it pass again.
	Mend domain.TaskID `json:"mend,omitempty"`
}

// Recheck reruns the checks of done tasks, unless they last passed on the checkout as it is: a change to any file may break what depends on it.
// If one has broken, it returns a [Failed]. No task is reopened.
func Recheck(ctx context.Context, env Env, request RecheckRequest) (RecheckResult, error) {
	ctx, stop := env.Interruptible(ctx)
	defer stop()
	result := RecheckResult{Unlanded: []domain.TaskID{}, Rechecked: []Rechecked{}, Broken: []domain.TaskID{}}
	here, err := env.Repo()
	if err != nil {
		return result, err
	}
	// The content is read first, so that a file which is edited during the runs is never taken to have passed.
	content, err := here.Content(ctx, repo.Everything)
	if err != nil {
		return result, err
	}
	stale, unchanged, err := staleTasks(ctx, env, content, request.All)
	result.Unchanged = unchanged
	if err != nil || len(stale) == 0 {
		return result, err
	}
	if err := result.rerun(ctx, env, here, content, stale, request.Checks); err != nil || len(result.Broken) == 0 {
		return result, err
	}

	failure := domain.Errorf(domain.ProofRequired, "the checks of %s no longer pass", domain.JoinIDs(result.Broken, ", ")).
		Next("mend them; `sinaris recheck --open-tasks` opens a task for each")
	if request.OpenTasks {
		openRepairs(ctx, env, result.Rechecked)
		failure.Hint = "sinaris task claim"
	}
	return result, Fail(failure, result)
}

// staleTasks returns the done tasks that the present content does not prove, and counts the others.
func staleTasks(ctx context.Context, env Env, content repo.Content, all bool) (stale []verification.Checked, unchanged int, err error) {
	tasks, err := client.All(ctx, env.Hub, ops.TaskChecked)
	if err != nil {
		return nil, 0, err
	}
	whole := content.Fingerprint(nil)
	isOfOtherContent := func(check proof.Check) bool {
		return !check.IsWaived() && check.Proof.Content != whole && check.Proof.Fingerprint != whole
	}
	for _, t := range tasks {
		switch {
		case len(t.Checks.Unwaived()) == 0:
		case !all && t.Checks.Prove(t.ID, content.Fingerprint(t.Paths)) == nil && !slices.ContainsFunc(t.Checks, isOfOtherContent):
			unchanged++
		default:
			stale = append(stale, t)
		}
	}
	return stale, unchanged, nil
}

// rerun runs a check that several tasks share once, and records each task's proofs.
func (r *RecheckResult) rerun(ctx context.Context, env Env, here repo.Repo, content repo.Content, tasks []verification.Checked, options CheckOptions) error {
	var commands []string
	for _, t := range tasks {
		commands = append(commands, t.Checks.Unwaived()...)
	}
	slices.Sort(commands)
	commands = slices.Compact(commands)
	if err := RequireTrusted(ctx, env, commands, options, "recheck"); err != nil {
		return err
	}
	reruns := map[string]judge.Rerun{}
	for _, command := range commands {
		env.ShowCheck(command)
		rerun, err := judge.RunAgain(ctx, here, command, cmp.Or(options.Limit, checks.DefaultLimit))
		if err != nil {
			return err
		}
		reruns[command] = rerun
	}

	whole := content.Fingerprint(nil)
	for _, t := range tasks {
		report := proof.Report{Purpose: proof.Recheck, Commit: content.Commit, Content: whole}
		for _, command := range t.Checks.Unwaived() {
			run, doubts := reruns[command].After(t.Checks.Of(command).Proof)
			report.Runs, report.Doubts = append(report.Runs, run), append(report.Doubts, doubts...)
		}
		hasPassed := failureOf(t.ID, report.Runs) == nil
		if !hasPassed && isUnlanded(ctx, here, t) {
			r.Unlanded = append(r.Unlanded, t.ID)
			continue
		}
		if hasPassed {
			report.Doubts = append(report.Doubts, doubtsAboutMending(ctx, env, here, t, options)...)
		}
		report.Fingerprint = content.Fingerprint(t.Paths)
		recorded, err := ops.TaskVerify.Call(ctx, env.Hub, t.ID.String(), report)
		if err != nil {
			return err
		}
		r.Rechecked = append(r.Rechecked, Rechecked{ID: t.ID, Title: t.Title, Passed: hasPassed, Proofs: recorded.Proofs})
		if !hasPassed {
			r.Broken = append(r.Broken, t.ID)
		}
	}
	return nil
}

// doubtsAboutMending asks whether the checks that had broken pass by a change to the tests, since the commit on which they failed.
// The task passes either way, so what keeps it from being judged is a warning.
func doubtsAboutMending(ctx context.Context, env Env, here repo.Repo, t verification.Checked, options CheckOptions) (doubts proof.Doubts) {
	for _, check := range t.Checks {
		last := check.Proof
		if last == nil || last.HasPassed() || last.Commit == "" || !here.IsAncestor(ctx, last.Commit, "HEAD") {
			continue
		}
		request, err := newJudgement(env, here, []string{check.Command}, options.Limit)
		request.Base, request.Memory, request.IsNew = repo.State{Commit: last.Commit}, judge.Memory{}, func(string) bool { return false }
		if err == nil {
			request.Setup, err = checkoutSetup(ctx, env, here, request.Base)
		}
		var verdict judge.Verdict
		if err == nil {
			verdict, err = judge.Judge(ctx, request)
		}
		env.WarnOf("how "+t.ID.String()+" was mended is not known", err)
		doubts = append(doubts, slices.DeleteFunc(verdict.Doubts, func(doubt proof.Doubt) bool { return doubt.Code != proof.MasksFailure })...)
	}
	return doubts
}

// isUnlanded tells work that is still on another branch from work that has broken.
// A squashed commit is lacking for good, so a task that was rechecked before counts as landed.
func isUnlanded(ctx context.Context, here repo.Repo, t verification.Checked) bool {
	wasRechecked := slices.ContainsFunc(t.Checks, func(check proof.Check) bool { return check.Proof != nil && check.Proof.Purpose == proof.Recheck })
	return !wasRechecked && here.Lacks(ctx, t.Branch, t.Commit)
}

// openRepairs warns of a task that cannot be opened, as under require_design, and goes on.
func openRepairs(ctx context.Context, env Env, outcomes []Rechecked) {
	for i, outcome := range outcomes {
		if outcome.Passed {
			continue
		}
		mend, err := ops.TaskMend.Call(ctx, env.Hub, outcome.ID.String())
		if err != nil {
			env.Warn("no task was opened for " + outcome.ID.String() + ": " + err.Error())
			continue
		}
		outcomes[i].Mend = mend.Task.ID
	}
}
