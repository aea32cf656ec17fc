package workspace

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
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
	Lease            string `json:"lease" doc:"How long a silent session keeps its task from others."`
	ContextSnapshots bool   `json:"context_snapshots" doc:"Whether completing or failing needs Criteria: and Risk: lines."`
	RequireDesign    bool   `json:"require_design" doc:"Whether every task must come from a phase's design."`
}

// SetRequest changes the settings that it names, and leaves the rest.
type SetRequest struct {
	Name             *string `json:"name,omitempty" doc:"What people call the project."`
	Lease            *string `json:"lease,omitempty" doc:"A duration from 1s, such as 90s, 30m or 2h."`
	ContextSnapshots *bool   `json:"context_snapshots,omitempty" doc:"Require Criteria: and Risk: lines to complete or fail."`
	RequireDesign    *bool   `json:"require_design,omitempty" doc:"Refuse new tasks that have no phase, and hold back those that exist."`
}

// Set changes the workspace's settings. A new lease length applies to running claims too.
func (s *Service) Set(ctx context.Context, actor domain.Actor, request SetRequest) (Result, error) {
	if err := actor.Require(domain.AdministerPolicy); err != nil {
		return Result{}, err
	}
	params, changes, err := request.check()
	if err != nil {
		return Result{}, err
	}
	params.ID = actor.Workspace.ID
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) {
		row, err := update(ctx, tx, params)
		if err != nil {
			return Result{}, err
		}
		updated := feed.Fact{Type: "workspace.updated", Summary: "set " + strings.Join(changes, ", "), Data: request}
		return Result{describe(entered(row))}, feed.Record(ctx, tx, updated)
	})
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
	if r.ContextSnapshots != nil {
		params.ContextSnapshots = r.ContextSnapshots
		changes = append(changes, fmt.Sprintf("context_snapshots=%t", *r.ContextSnapshots))
	}
	if r.RequireDesign != nil {
		params.RequireDesign = r.RequireDesign
		changes = append(changes, fmt.Sprintf("require_design=%t", *r.RequireDesign))
	}
	if len(changes) == 0 {
		return params, nil, domain.Errorf(domain.Invalid, "no setting was named").Next("sinaris workspace set lease=30m")
	}
	return params, changes, nil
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
