package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/markdown"
	record "github.com/sinaris/sinaris/domain/pipeline"
)

// subjectBytes keeps a commit's first line short.
const subjectBytes = 72

// ShipOptions say what is done with a patch in git, once it is applied.
type ShipOptions struct {
	// Branch is a new branch to switch to.
	Branch string
	// Commit commits the patch's files and no others. A Message implies it.
	Commit  bool
	Message string
	// PullRequest commits on a new branch, pushes that, and opens a pull request with gh.
	PullRequest bool
}

func (o ShipOptions) commits() bool {
	return o.Commit || o.PullRequest || o.Message != ""
}

func (o ShipOptions) isWanted() bool {
	return o.Branch != "" || o.commits()
}

// shipping carries out [ShipOptions] in one repository. Each step does nothing if it is not wanted, or an earlier try has done it.
type shipping struct {
	ShipOptions
	repo   repo.Repo
	remote string
}

// planShipping refuses, before any file is touched, what it can tell would fail.
func planShipping(ctx context.Context, checkout lockedCheckout, local localPatch, options ShipOptions, isApplied bool) (s shipping, err error) {
	s = shipping{ShipOptions: options, repo: checkout.repo}
	if s.PullRequest {
		if !process.IsInstalled("gh") {
			return s, domain.Errorf(domain.Invalid, "--pr needs GitHub's gh, and there is none on the PATH").
				Next("install it and run `gh auth login`, or use --commit")
		}
		s.Branch = cmp.Or(s.Branch, "pipeline/"+local.ID.String())
		if s.remote, err = s.repo.PushRemote(ctx); err != nil {
			return s, err
		}
	}
	if s.Branch != "" && (!isApplied || !s.repo.IsOn(ctx, s.Branch)) {
		if err := s.repo.MayBranch(ctx, s.Branch); err != nil {
			return s, err
		}
	}
	if !s.commits() {
		return s, nil
	}

	uncommitted, err := s.repo.Uncommitted(ctx, local.patch.Paths())
	if err != nil {
		return s, err
	}
	isMixed := !isApplied || len(local.setup.Uncommitted) > 0 || !checkout.Holds(local.patch)
	if len(uncommitted) > 0 && isMixed {
		return s, domain.Errorf(domain.RevisionConflict, "a commit of %.1000s would take along work that is no part of the patch", strings.Join(uncommitted, ", ")).
			Next("commit that yourself, or apply without a commit")
	}
	return s, s.repo.MayCommit(ctx)
}

// switchBranch returns the branch that it has made.
func (s shipping) switchBranch(ctx context.Context) (string, error) {
	if s.Branch == "" || s.repo.IsOn(ctx, s.Branch) {
		return "", nil
	}
	if err := s.repo.Branch(ctx, s.Branch); err != nil {
		return "", err
	}
	return s.Branch, nil
}

// commit returns the commit that it has made.
func (s shipping) commit(ctx context.Context, local localPatch) (string, error) {
	if !s.commits() {
		return "", nil
	}
	uncommitted, err := s.repo.Uncommitted(ctx, local.patch.Paths())
	if err != nil || len(uncommitted) == 0 {
		return "", err
	}
	return s.repo.Commit(ctx, uncommitted, cmp.Or(s.Message, subjectOf(local.Run)+"\n\n"+originOf(local.Run)))
}

// openPullRequest returns the address of the one that it has opened.
func (s shipping) openPullRequest(ctx context.Context, run record.Run) (string, error) {
	if !s.PullRequest {
		return "", nil
	}
	if err := s.repo.Push(ctx, s.remote, s.Branch); err != nil {
		return "", err
	}
	title, _, _ := strings.Cut(cmp.Or(s.Message, subjectOf(run)), "\n")
	var complaint strings.Builder
	address, err := process.Output(ctx, process.Command{
		Program: "gh", Args: []string{"pr", "create", "--title=" + title, "--body-file=-"},
		Dir: s.repo.Root(), Stdin: strings.NewReader(pullRequestBody(run)), Stderr: &complaint,
	})
	if err != nil {
		cause := cmp.Or(strings.TrimSpace(complaint.String()), err.Error())
		return "", domain.Errorf(domain.Invalid, "gh opened no pull request for the pushed branch: %.2000s", cause)
	}
	return strings.TrimSpace(string(address)), nil
}

func pullRequestBody(run record.Run) string {
	paragraphs := []string{originOf(run), "Risk: " + markdown.Plain(riskText(*run.Risk)) + "."}
	for _, step := range record.LastRound(run.Steps) {
		if step.Output != nil {
			paragraphs = append(paragraphs, "**"+step.Specialist+"**", markdown.Fenced(step.Output.Summary))
		}
	}
	return strings.Join(paragraphs, "\n\n")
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
