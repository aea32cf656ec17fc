package task

import (
	"context"
	"slices"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/store"
)

// ShownRelatives is how many items each list of a [Detail] holds at most.
const ShownRelatives = 50

// Detail is a task with what surrounds it.
type Detail struct {
	Task         Task                `json:"task"`
	Checks       proof.Checks        `json:"checks" nullable:"false" doc:"Each check, with the proof that counts for it."`
	Decisions    []decision.Decision `json:"decisions" nullable:"false" doc:"Its last 50 decisions, newest first."`
	Approval     *approval.Standing  `json:"approval,omitempty" doc:"While it is in review: how far it has come, if a chain guards that."`
	DesignChange string              `json:"design_change,omitempty" doc:"While it is flagged: how its design changed, as a unified diff."`
	Parent       *Summary            `json:"parent,omitempty"`
	Dependencies []Summary           `json:"dependencies" nullable:"false" doc:"The first 50 tasks that it depends on."`
	Dependants   []Summary           `json:"dependants" nullable:"false" doc:"The first 50 tasks that depend on it."`
	Children     []Summary           `json:"children" nullable:"false" doc:"Its first 50 children."`
	Attempts     []Attempt           `json:"attempts" nullable:"false" doc:"Its last 50 attempts, oldest first."`
	Notes        []channel.Entry     `json:"notes" nullable:"false" doc:"Its last 50 notes, oldest first."`
}

// Show returns a task with its relatives, attempts and notes.
func (s *Service) Show(ctx context.Context, actor domain.Actor, reference string) (Detail, error) {
	if err := actor.Require(domain.Read); err != nil {
		return Detail{}, err
	}
	return store.Read(ctx, s.store, actor, func(tx *store.Tx) (Detail, error) { return DetailOf(ctx, tx, reference) })
}

// DetailOf is [Service.Show] within a transaction.
func DetailOf(ctx context.Context, tx *store.Tx, reference string) (detail Detail, err error) {
	if detail.Task, err = Find(ctx, tx, reference); err != nil {
		return Detail{}, err
	}
	if detail.DesignChange, err = DesignChangeOf(ctx, tx, detail.Task); err != nil {
		return Detail{}, err
	}
	if detail.Checks, err = ChecksOf(ctx, tx, detail.Task); err != nil {
		return Detail{}, err
	}
	if detail.Approval, err = ChainOf(ctx, tx, detail.Task.Summary); err != nil {
		return Detail{}, err
	}
	if err := detail.loadRelatives(ctx, tx); err != nil {
		return Detail{}, err
	}
	return detail, detail.loadHistory(ctx, tx)
}

func (d *Detail) loadRelatives(ctx context.Context, tx *store.Tx) error {
	workspace, id := tx.Actor.Workspace.ID, int64(d.Task.ID)
	if d.Task.Parent != nil {
		parent, err := Load(ctx, tx, *d.Task.Parent)
		if err != nil {
			return err
		}
		d.Parent = &parent.Summary
	}
	dependencies, err := tx.TaskListByIDs(ctx, workspace, domain.Numbers(d.Task.DependsOn[:min(len(d.Task.DependsOn), ShownRelatives)]))
	if err != nil {
		return err
	}
	dependants, err := tx.TaskListDependants(ctx, workspace, id, ShownRelatives)
	if err != nil {
		return err
	}
	children, err := tx.TaskListChildren(ctx, workspace, id, ShownRelatives)
	d.Dependencies, d.Dependants, d.Children = SummariesOf(tx, dependencies), SummariesOf(tx, dependants), SummariesOf(tx, children)
	return err
}

func (d *Detail) loadHistory(ctx context.Context, tx *store.Tx) (err error) {
	if d.Attempts, err = AttemptsOf(ctx, tx, d.Task.ID, ShownRelatives); err != nil {
		return err
	}
	decisions, err := tx.DecisionListOfTask(ctx, tx.Actor.Workspace.ID, int64(d.Task.ID), ShownRelatives)
	if err != nil {
		return err
	}
	notes, err := channel.Newest(ctx, tx, channelOf(d.Task.ID), domain.Page{Limit: ShownRelatives})
	d.Decisions, d.Notes = domain.Map(decisions, decision.Of), notes.Items
	slices.Reverse(d.Notes)
	return err
}
