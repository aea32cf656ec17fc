package cli

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/markdown"
	record "github.com/sinaris/sinaris/domain/pipeline"
)

// subjectBytes keeps a commit's first line short.
const subjectBytes = 72

// shipment is what is done with a patch in git, once it is applied.
type shipment struct {
	branch, message, remote string
	commits, isPullRequest  bool
}

func (s *shipment) flags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.branch, "branch", "", "switch to a new branch with this `NAME`")
	cmd.Flags().BoolVar(&s.commits, "commit", false, "commit the patch's files, and no others")
	messageFlag(cmd, &s.message, "that commit's message, by default the goal")
	cmd.Flags().BoolVar(&s.isPullRequest, "pr", false, "commit on a new branch, push it, and open a pull request with gh")
}

func (s *shipment) isWanted() bool {
	return s.branch != "" || s.commits || s.isPullRequest || s.message != ""
}

// prepare refuses, before any file is touched, what it can tell would fail. A second try finds some of it done.
func (s *shipment) prepare(ctx context.Context, checkout patching, local localPatch, isApplied bool) (err error) {
	s.commits = s.commits || s.isPullRequest || s.message != ""
	if s.isPullRequest {
		if _, err := exec.LookPath("gh"); err != nil {
			return domain.Errorf(domain.Invalid, "--pr needs GitHub's gh, and there is none on the PATH").Next("install it and run `gh auth login`, or use --commit")
		}
		s.branch = cmp.Or(s.branch, "pipeline/"+local.ID.String())
		s.remote, err = checkout.place.PushRemote(ctx)
	}
	if err == nil && s.branch != "" && (!isApplied || !checkout.place.IsOn(ctx, s.branch)) {
		err = checkout.place.MayBranch(ctx, s.branch)
	}
	if err != nil || !s.commits {
		return err
	}
	uncommitted, err := checkout.place.Uncommitted(ctx, local.patch.Paths())
	isMixed := !isApplied || len(local.setup.Uncommitted) > 0 || !checkout.Holds(local.patch)
	if len(uncommitted) > 0 && isMixed {
		return domain.Errorf(domain.RevisionConflict, "a commit of %.1000s would take along work that is no part of the patch", strings.Join(uncommitted, ", ")).
			Next("commit that yourself, or apply without a commit")
	}
	return cmp.Or(err, checkout.place.MayCommit(ctx))
}

func (s *shipment) commit(ctx context.Context, place repo.Repo, local localPatch, result *applyResult) error {
	if s.branch != "" && !place.IsOn(ctx, s.branch) {
		if err := place.Branch(ctx, s.branch); err != nil {
			return err
		}
		result.Branch = s.branch
	}
	if !s.commits {
		return nil
	}
	uncommitted, err := place.Uncommitted(ctx, local.patch.Paths())
	if err == nil && len(uncommitted) > 0 {
		result.Commit, err = place.Commit(ctx, uncommitted, cmp.Or(s.message, subjectOf(local.Run)+"\n\n"+originOf(local.Run)))
	}
	return err
}

func subjectOf(run record.Run) string {
	return domain.Head(run.Headline(), subjectBytes)
}

func originOf(run record.Run) string {
	origin := fmt.Sprintf("Written by the pipeline %s, in %s", run.Pipeline, run.ID)
	if run.Task != nil {
		origin += ", for " + run.Task.String()
	}
	return origin + "."
}

func (s *shipment) openPullRequest(ctx context.Context, place repo.Repo, result *applyResult) error {
	if !s.isPullRequest {
		return nil
	}
	if err := place.Push(ctx, s.remote, s.branch); err != nil {
		return err
	}
	run := result.Run
	body := []string{originOf(run), "Risk: " + markdown.Plain(riskText(*run.Risk)) + "."}
	for _, step := range record.LastRound(run.Steps) {
		if step.Output != nil {
			body = append(body, "**"+step.Specialist+"**", markdown.Fenced(step.Output.Summary))
		}
	}
	title, _, _ := strings.Cut(cmp.Or(s.message, subjectOf(run)), "\n")
	var complaint strings.Builder
	gh := exec.CommandContext(ctx, "gh", "pr", "create", "--title="+title, "--body-file=-")
	gh.Dir, gh.Stdin, gh.Stderr = place.Root(), strings.NewReader(strings.Join(body, "\n\n")), &complaint
	address, err := gh.Output()
	if err != nil {
		return domain.Errorf(domain.Invalid, "gh opened no pull request for the pushed branch: %.2000s", cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	result.PullRequest = strings.TrimSpace(string(address))
	return nil
}
