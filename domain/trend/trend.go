// Package trend measures how a workspace's work has gone: how much was done, where its time went, and what it cost.
// It stores nothing of its own.
package trend

import (
	"context"
	"time"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

const (
	// Days is how far back trends go, which keeps their cost from growing with a workspace's age.
	Days = 30
	// steps is how many parts the time since the first completion is cut into.
	steps          = 60
	mostMilestones = 8
)

// Trends are those of the tasks that were done in the last [Days].
type Trends struct {
	Done     []Point `json:"done" nullable:"false" doc:"How many had been done by each of 61 moments, from the first until now. Empty if none was."`
	Time     Time    `json:"time"`
	Checked  int64   `json:"checked" doc:"How many had a check pass."`
	FirstTry int64   `json:"first_try" doc:"How many of those had no failed check, failed attempt or request for changes."`
	Costs    []Cost  `json:"costs" nullable:"false" doc:"The 8 milestones that have cost most, over all time."`
}

// Point is a running total at a moment.
type Point struct {
	At    time.Time `json:"at"`
	Tasks int64     `json:"tasks"`
}

// Cost is what wakes and pipelines have reported for a milestone's tasks.
type Cost struct {
	Milestone *domain.MilestoneID `json:"milestone" doc:"Null for the work that is in none."`
	Title     string              `json:"title"`
	Tokens    int64               `json:"tokens"`
	Dollars   float64             `json:"cost_usd"`
}

// Name is the milestone's id and title.
func (c Cost) Name() string {
	if c.Milestone == nil {
		return "No milestone"
	}
	return c.Milestone.String() + " " + c.Title
}

// Total returns how many tasks were done.
func (t Trends) Total() int64 {
	if len(t.Done) == 0 {
		return 0
	}
	return t.Done[len(t.Done)-1].Tasks
}

// Service answers from what the other capabilities have stored.
type Service struct {
	store *store.Store
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store}
}

// Show returns the trends of the actor's workspace.
func (s *Service) Show(ctx context.Context, actor domain.Actor) (Trends, error) {
	if err := actor.Require(domain.Read); err != nil {
		return Trends{}, err
	}
	return store.Read(ctx, s.store, actor, func(tx *store.Tx) (Trends, error) {
		since := tx.Now.AddDate(0, 0, -Days)
		done, err := doneSince(ctx, tx, since)
		if err != nil {
			return Trends{}, err
		}
		effort, err := tx.TrendSumEffort(ctx, actor.Workspace.ID, since)
		if err != nil {
			return Trends{}, err
		}
		costs, err := tx.TrendSumCost(ctx, actor.Workspace.ID, mostMilestones)
		return Trends{
			Done: done, Time: Time{Working: effort.Working, Waiting: effort.Waiting, InReview: effort.InReview},
			Checked: effort.Checked, FirstTry: effort.FirstTry, Costs: domain.Map(costs, costOf),
		}, err
	})
}

func costOf(row query.TrendSumCostRow) Cost {
	return Cost{Milestone: domain.Optional(domain.MilestoneID(row.MilestoneID)), Title: row.Title, Tokens: row.Tokens, Dollars: row.CostUSD}
}

func doneSince(ctx context.Context, tx *store.Tx, since time.Time) ([]Point, error) {
	first, err := tx.TrendFirstDone(ctx, tx.Actor.Workspace.ID, since)
	if db.IsMissing(err) {
		return []Point{}, nil
	}
	if err != nil {
		return nil, err
	}
	step := max(tx.Now.Sub(first)/steps, time.Millisecond)
	parts, err := tx.TrendCountDone(ctx, first, step.Seconds(), tx.Actor.Workspace.ID)

	// An import may bring dates that are yet to come, which count as now.
	var added [steps]int64
	for _, part := range parts {
		added[min(part.Part, steps-1)] += part.Tasks
	}
	points := []Point{{At: first}}
	for i, tasks := range added {
		points = append(points, Point{At: points[i].At.Add(step), Tasks: points[i].Tasks + tasks})
	}
	return points, err
}
