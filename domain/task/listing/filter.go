package listing

import (
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/plan/lookup"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// Filter narrows a list or the Board. An empty field matches every task.
type Filter struct {
	Search    string `query:"q" doc:"Text in the title or body, in any case, or a whole id."`
	Label     string `query:"label"`
	Priority  string `query:"priority" doc:"From 0 to 4."`
	Owner     string `query:"owner" doc:"The id or alias of the session that holds them."`
	Parent    string `query:"parent" doc:"Only this task's children."`
	Milestone string `query:"milestone" doc:"Only the tasks of this milestone, by id or key."`
	Phase     string `query:"phase" doc:"Only the tasks of this phase, by id or key."`
}

// match is a Filter as queries take it.
type match struct {
	search, label *string
	priority      *int32
	owner         *uuid.UUID
	parent        *int64
	// phases is nil to match any, and empty to match none.
	phases []int64
}

func (f Filter) resolve(ctx context.Context, tx *store.Tx) (match, error) {
	err := domain.FirstProblem(
		domain.CheckText("search", f.Search, domain.MaxLineLength),
		domain.CheckText("label", f.Label, domain.MaxNameLength),
	)
	if err != nil {
		return match{}, err
	}
	m := match{search: domain.Optional(strings.TrimSpace(f.Search)), label: domain.Optional(domain.OneLine(f.Label))}
	if f.Priority != "" {
		priority, err := task.ParsePriority(f.Priority)
		if err != nil {
			return match{}, err
		}
		m.priority = &priority
	}
	if f.Owner != "" {
		session, err := agent.Find(ctx, tx, f.Owner)
		if err != nil {
			return match{}, err
		}
		m.owner = &session.ID
	}
	if m.phases, err = f.phases(ctx, tx); err != nil {
		return match{}, err
	}
	parent, err := task.ResolveOptional(ctx, tx, f.Parent)
	m.parent = domain.Optional(int64(parent))
	return m, err
}

func (f Filter) phases(ctx context.Context, tx *store.Tx) (ids []int64, err error) {
	if f.Milestone != "" {
		milestone, err := lookup.Milestone(ctx, tx, f.Milestone)
		if err != nil {
			return nil, err
		}
		phases, err := tx.PhaseListOfMilestone(ctx, tx.Actor.Workspace.ID, milestone.ID)
		if err != nil {
			return nil, err
		}
		ids = domain.Map(phases, func(phase query.Phase) int64 { return phase.ID })
	}
	if f.Phase == "" {
		return ids, nil
	}
	phase, err := lookup.Phase(ctx, tx, f.Phase)
	if f.Milestone != "" && !slices.Contains(ids, phase.ID) {
		return []int64{}, err
	}
	return []int64{phase.ID}, err
}
