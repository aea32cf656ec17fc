package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

const (
	shortestLease = time.Second
	longestLease  = 365 * 24 * time.Hour
)

// Settings are a workspace's rules of work.
type Settings struct {
	Lease            string              `json:"lease" doc:"How long a silent session keeps its task from others."`
	ContextSnapshots bool                `json:"context_snapshots" doc:"Whether completing or failing needs Criteria: and Risk: lines."`
	RequireDesign    bool                `json:"require_design" doc:"Whether every task must come from a phase's design."`
	Review           domain.ReviewPolicy `json:"review" enum:"none,agent,person" doc:"Who must approve a completed task."`
	ReviewLimit      int32               `json:"review_limit" doc:"With this many tasks in review, new claims are refused. 0 is no limit."`
	AttemptLimit     int32               `json:"attempt_limit" doc:"After this many failed attempts at a task, a person is asked. 0 is no limit."`
	Wakes            string              `json:"wakes" enum:"on,paused" doc:"Whether runners start anything."`
	domain.Budget
}

// SetRequest changes the settings that it names, and leaves the rest.
type SetRequest struct {
	Name             *string              `json:"name,omitempty" doc:"What people call the project."`
	Lease            *string              `json:"lease,omitempty" doc:"A duration from 1s, such as 90s, 30m or 2h."`
	ContextSnapshots *bool                `json:"context_snapshots,omitempty" doc:"Require Criteria: and Risk: lines to complete or fail."`
	RequireDesign    *bool                `json:"require_design,omitempty" doc:"Refuse new tasks that have no phase, and hold back those that exist."`
	Review           *domain.ReviewPolicy `json:"review,omitempty" doc:"none, agent or person."`
	ReviewLimit      *int32               `json:"review_limit,omitempty" doc:"0 is no limit."`
	AttemptLimit     *int32               `json:"attempt_limit,omitempty" doc:"0 is no limit."`
	WakeSettings
}

// Set changes the workspace's settings. A new lease length applies to running claims too.
func (s *Service) Set(ctx context.Context, actor domain.Actor, request SetRequest) (Result, error) {
	if err := actor.Require(domain.AdministerPolicy); err != nil {
		return Result{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) { return Change(ctx, tx, request) })
}

// Change is [Service.Set] inside another use case.
func Change(ctx context.Context, tx *store.Tx, request SetRequest) (Result, error) {
	if err := tx.Actor.Require(domain.AdministerPolicy); err != nil {
		return Result{}, err
	}
	params, changes, err := request.check()
	if err != nil {
		return Result{}, err
	}
	params.ID = tx.Actor.Workspace.ID
	row, err := update(ctx, tx, params)
	if err != nil {
		return Result{}, err
	}
	if request.Review != nil {
		if err := approval.CheckReviewPolicy(ctx, tx, *request.Review); err != nil {
			return Result{}, err
		}
	}
	updated := feed.Fact{Type: feed.WorkspaceUpdated, Summary: "set " + strings.Join(changes, ", "), Data: request}
	if err := feed.Record(ctx, tx, updated); err != nil {
		return Result{}, err
	}
	return resultOf(ctx, tx, Entered(row))
}

// SetReview changes the review setting and records no event, for a chain that needs it so.
func SetReview(ctx context.Context, tx *store.Tx, policy domain.ReviewPolicy) error {
	_, err := tx.WorkspaceUpdate(ctx, query.WorkspaceUpdateParams{ID: tx.Actor.Workspace.ID, Review: new(string(policy))})
	return err
}

// LockSettings keeps the workspace's settings from changing, and returns the transaction with them as they are now.
// Those that the actor carries were read before the transaction began.
func LockSettings(ctx context.Context, tx *store.Tx) (*store.Tx, error) {
	row, err := tx.WorkspaceLock(ctx, tx.Actor.Workspace.ID)
	if err != nil {
		return nil, err
	}
	actor := tx.Actor
	actor.Workspace = Entered(row)
	return tx.As(actor), nil
}

func update(ctx context.Context, tx *store.Tx, params query.WorkspaceUpdateParams) (row query.Workspace, err error) {
	if params.RequireDesign == nil {
		return tx.WorkspaceUpdate(ctx, params)
	}
	err = task.ChangeDesignRule(ctx, tx, func() (err error) {
		row, err = tx.WorkspaceUpdate(ctx, params)
		return err
	})
	return row, err
}

// check returns the update, and each change as KEY=VALUE.
func (r SetRequest) check() (params query.WorkspaceUpdateParams, changes []string, err error) {
	if r.Name != nil {
		if err := domain.RequireText("name", *r.Name, domain.MaxNameLength); err != nil {
			return params, nil, err
		}
		params.Name = new(domain.OneLine(*r.Name))
		changes = append(changes, "name="+*params.Name)
	}
	if r.Lease != nil {
		lease, err := time.ParseDuration(*r.Lease)
		if err != nil || lease < shortestLease || lease > longestLease {
			return params, nil, domain.Errorf(domain.Invalid, "the lease must be a duration from 1s to %s", formatLease(longestLease)).
				Next("write it with a unit, such as lease=90s, lease=30m or lease=2h").With(domain.Details{Field: "lease"})
		}
		params.LeaseMS = new(lease.Milliseconds())
		changes = append(changes, "lease="+formatLease(lease))
	}
	if err := r.checkReview(); err != nil {
		return params, nil, err
	}
	params.ContextSnapshots, params.RequireDesign = r.ContextSnapshots, r.RequireDesign
	params.Review, params.ReviewLimit, params.AttemptLimit = (*string)(r.Review), r.ReviewLimit, r.AttemptLimit
	changes = slices.Concat(changes, assigned("context_snapshots", r.ContextSnapshots), assigned("require_design", r.RequireDesign),
		assigned("review", r.Review), assigned("review_limit", r.ReviewLimit), assigned("attempt_limit", r.AttemptLimit))
	wakeChanges, err := r.apply(&params)
	changes = append(changes, wakeChanges...)
	if err != nil {
		return params, nil, err
	}
	if len(changes) == 0 {
		return params, nil, domain.Errorf(domain.Invalid, "no setting was named").Next("sinaris workspace set lease=30m")
	}
	return params, changes, nil
}

func (r SetRequest) checkReview() error {
	if r.Review != nil && !slices.Contains([]domain.ReviewPolicy{domain.NoReview, domain.AgentReview, domain.PersonReview}, *r.Review) {
		return domain.Errorf(domain.Invalid, "review cannot be %.100q", *r.Review).Next("use none, agent or person").With(domain.Details{Field: "review"})
	}
	if min(domain.ValueOr(r.ReviewLimit, 0), domain.ValueOr(r.AttemptLimit, 0)) < 0 {
		return domain.Errorf(domain.Invalid, "a limit cannot be below 0").Next("use 0 for no limit")
	}
	return nil
}

// assigned returns KEY=VALUE, or nothing for a setting that was not named.
func assigned[T any](key string, value *T) []string {
	if value == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s=%v", key, *value)}
}

// formatLease writes a duration as people do: 30m, not 30m0s.
func formatLease(lease time.Duration) string {
	text := lease.String()
	if lease%time.Minute == 0 {
		text = strings.TrimSuffix(text, "0s")
	}
	if lease%time.Hour == 0 {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}
