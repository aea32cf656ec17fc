package plan

import (
	"context"
	"slices"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan/lookup"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/listing"
)

// shownInStatus bounds each list of a [Status].
const shownInStatus = 20

// Status is where a workspace stands.
type Status struct {
	Workspace  string                   `json:"workspace" doc:"Its name."`
	Guide      *Guide                   `json:"guide" doc:"Null until it is published."`
	Proposals  map[ProposalStatus]int64 `json:"proposals" doc:"How many there are of each status."`
	Drafts     []Proposal               `json:"drafts" nullable:"false" doc:"The newest 20 proposals that have no design."`
	Milestones []Milestone              `json:"milestones" nullable:"false" doc:"The first 20 that have not ended."`
	listing.Standing
	Next Step `json:"next"`
}

// Step is what to do next.
type Step struct {
	Command string `json:"command" doc:"Words in capitals are yours to fill in."`
	Reason  string `json:"reason"`
}

// Status returns where the workspace stands, and the actor's next step.
func (s *Service) Status(ctx context.Context, actor domain.Actor) (Status, error) {
	return read(ctx, s, actor, func(tx *store.Tx) (status Status, err error) {
		status.Workspace = actor.Workspace.Name
		if status.Standing, err = listing.StandingOf(ctx, tx); err != nil {
			return status, err
		}
		guide, err := loadGuide(ctx, tx)
		if isPublished, err := lookup.Exists(err); err != nil {
			return status, err
		} else if isPublished {
			status.Guide = &guide
		}
		if status.Proposals, err = countProposals(ctx, tx); err != nil {
			return status, err
		}
		drafts, err := ProposalListRequest{Page: domain.Page{Limit: shownInStatus}, Status: Drafted}.list(ctx, tx)
		if err != nil {
			return status, err
		}
		unended, err := tx.MilestoneListUnended(ctx, actor.Workspace.ID, shownInStatus)
		if err != nil {
			return status, err
		}
		status.Drafts = drafts.Items
		status.Milestones, err = milestonesOf(ctx, tx, unended)
		status.Next = status.next()
		return status, err
	})
}

func countProposals(ctx context.Context, tx *store.Tx) (map[ProposalStatus]int64, error) {
	rows, err := tx.ProposalCount(ctx, tx.Actor.Workspace.ID)
	counts := map[ProposalStatus]int64{}
	for _, row := range rows {
		counts[ProposalStatus(row.Status)] = row.Proposals
	}
	return counts, err
}

func (s Status) firstOwed() (step Step, isOwed bool) {
	for _, proposal := range s.Drafts {
		if len(proposal.Owed) > 0 {
			return Step{proposal.Owed[0].Command, proposal.Owed[0].Message}, true
		}
	}
	return Step{}, false
}

// NextBeside returns the next step for a checkout that has a document to publish.
// Only one's own task comes first, and an owed action, for which that document may be waiting.
func (s Status) NextBeside(publishing Step) Step {
	if s.Held != nil {
		return s.Next
	}
	if owed, isOwed := s.firstOwed(); isOwed {
		return owed
	}
	return publishing
}

// next is the rule for what comes first: one's own task, then work that is ready, then the plan, then what is stuck.
func (s Status) next() Step {
	owed, isOwed := s.firstOwed()
	// A proposal that names no milestone may have been settled by its context action alone.
	undesigned := slices.IndexFunc(s.Drafts, func(p Proposal) bool { return len(p.targets()) > 0 })
	planned := slices.IndexFunc(s.Milestones, func(m Milestone) bool { return m.Status == MilestonePlanned })
	redesigned := slices.IndexFunc(s.Flagged, func(t task.Summary) bool { return t.Status == task.Done })
	switch {
	case s.Held != nil && s.Held.Flagged:
		return Step{"sinaris task show " + s.Held.ID.String(), "the design of your task has changed: read the difference, then acknowledge it"}
	case s.Held != nil:
		return Step{"sinaris task complete " + s.Held.ID.String() + " --verify --message MESSAGE", "you hold this task; complete it when its criteria are met"}
	case s.CanClaim:
		return Step{"sinaris task claim", "there is work ready"}
	case len(s.Decisions) > 0:
		return Step{"sinaris decision show " + s.Decisions[0].ID.String(), "it waits for a person"}
	case len(s.Doubted) > 0:
		return Step{"sinaris task show " + s.Doubted[0].ID.String(), "its proof is in doubt, so only a person can approve it"}
	case s.Counts[task.Lane(task.InReview)] > 0:
		return Step{"sinaris task list --status in_review", "completed work waits for a reviewer"}
	case len(s.Broken) > 0 && s.Counts[task.Lane(task.InProgress)] == 0:
		return Step{"sinaris recheck --open-tasks", s.Broken[0].ID.String() + " was done, and a check of it now fails"}
	case redesigned >= 0:
		return Step{"sinaris task show " + s.Flagged[redesigned].ID.String(), "its design changed after it was done: reopen it, or have a person acknowledge that"}
	case isOwed:
		return owed
	case undesigned >= 0:
		return Step{s.Drafts[undesigned].designCommand(), s.Drafts[undesigned].ID.String() + " has no design yet"}
	case s.Counts[task.Lane(task.Failed)] > 0:
		return Step{"sinaris task list --status failed", "a task that has failed must be reopened, deferred or cancelled"}
	case planned >= 0:
		return Step{s.Milestones[planned].designCommand(), s.Milestones[planned].ID.String() + " has no phase yet"}
	case s.Counts[task.Lane(task.InProgress)] > 0:
		return Step{"sinaris task list --status in_progress", "nothing is ready, and other sessions are at work"}
	case s.Blocked != 0:
		return Step{"sinaris why " + s.Blocked.String(), "every task that is left is blocked"}
	case s.Guide == nil && len(s.Milestones) == 0:
		return Step{"sinaris guide new", "the project has no guide, which a plan starts from"}
	default:
		return Step{"sinaris proposal new --title TITLE", "all planned work has ended, and `sinaris evaluator gate` says whether it can ship"}
	}
}
