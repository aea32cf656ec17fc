package listing

import (
	"context"
	"time"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// ColumnSize is how many cards a column shows unless it is expanded.
const ColumnSize = 30

// Counts is the number of tasks in each lane.
type Counts map[task.Lane]int64

// Board is a workspace's tasks by lane, as of one moment. It is the same for everyone who may read it.
type Board struct {
	Columns []Column
	At      time.Time
}

// Column is the first cards of a lane.
type Column struct {
	Lane  task.Lane
	Count int64
	Cards []Card
}

// Card is a task with counts of its relatives.
type Card struct {
	task.Summary
	Children, FinishedChildren int64
	// Stranded says that it waits for a task that failed or was cancelled, so someone must decide.
	Stranded bool
	// NeedsPerson says that a decision about it is open.
	NeedsPerson bool
	// Dispatch is the state of the last event about it to the session that has it, if there was one.
	Dispatch dispatch.State
}

// BoardRequest selects what the Board shows.
type BoardRequest struct {
	Filter
	// Expand names a lane that shows a whole page of cards.
	Expand task.Lane
}

// Board returns every lane. Ready cards come in claim order, and the others with the latest to arrive first.
func (s *Service) Board(ctx context.Context, actor domain.Actor, request BoardRequest) (Board, error) {
	if err := actor.Require(domain.Read); err != nil {
		return Board{}, err
	}
	return store.Read(ctx, s.store, actor, func(tx *store.Tx) (Board, error) {
		m, err := request.resolve(ctx, tx)
		if err != nil {
			return Board{}, err
		}
		counts, err := count(ctx, tx, m)
		if err != nil {
			return Board{}, err
		}
		board := Board{At: tx.Now}
		for _, lane := range task.Lanes() {
			size := int32(ColumnSize)
			if lane == request.Expand {
				size = domain.MaxPageSize
			}
			column := Column{Lane: lane, Count: counts[lane]}
			if column.Count > 0 {
				if column.Cards, err = cardsIn(ctx, tx, lane, m, size); err != nil {
					return Board{}, err
				}
			}
			board.Columns = append(board.Columns, column)
		}
		return board, nil
	})
}

// Count returns how many tasks each lane holds.
func (s *Service) Count(ctx context.Context, actor domain.Actor) (Counts, error) {
	if err := actor.Require(domain.Read); err != nil {
		return nil, err
	}
	return count(ctx, s.store.Direct(actor), match{})
}

func count(ctx context.Context, tx *store.Tx, m match) (Counts, error) {
	if m.isEmpty() {
		return tally(ctx, tx)
	}
	rows, err := tx.TaskCount(ctx, query.TaskCountParams{
		WorkspaceID: tx.Actor.Workspace.ID, LapsedBefore: tx.Actor.Workspace.LapsedBefore(tx.Now),
		Search: m.search, Label: m.label, Priority: m.priority, OwnerID: m.owner, ParentID: m.parent, PhaseIDs: m.phases,
	})
	counts := Counts{}
	for _, row := range rows {
		counts[task.LaneOf(task.Status(row.Status), row.Ready)] += row.Tasks
	}
	return counts, err
}

func (m match) isEmpty() bool {
	return m.search == nil && m.label == nil && m.priority == nil && m.owner == nil && m.parent == nil && m.phases == nil
}

func tally(ctx context.Context, tx *store.Tx) (Counts, error) {
	rows, err := tx.TaskTally(ctx, tx.Actor.Workspace.ID, tx.Actor.Workspace.LapsedBefore(tx.Now))
	counts := Counts{}
	for _, row := range rows {
		counts[task.LaneOf(task.Status(row.Lane), row.Lane == "queued")] += row.Tasks
	}
	return counts, err
}

func cardsIn(ctx context.Context, tx *store.Tx, lane task.Lane, m match, size int32) ([]Card, error) {
	rows, err := listLane(ctx, tx, lane, m, size)
	if err != nil {
		return nil, err
	}
	ids := domain.Map(rows, func(row query.TaskSummary) int64 { return row.ID })
	counted, err := tx.TaskCountRelatives(ctx, tx.Actor.Workspace.ID, ids)
	relatives := map[int64]query.TaskCountRelativesRow{}
	for _, row := range counted {
		relatives[row.ID] = row
	}
	return domain.Map(rows, func(row query.TaskSummary) Card {
		summary, own := task.SummaryOf(tx, row), relatives[row.ID]
		return Card{
			Summary: summary, Children: own.Children, FinishedChildren: own.FinishedChildren,
			Stranded: summary.Blocked && own.DeadBlockers+own.FailedChildren > 0, NeedsPerson: own.OpenDecisions > 0,
			Dispatch: dispatch.State(own.DispatchState),
		}
	}), err
}

func listLane(ctx context.Context, tx *store.Tx, lane task.Lane, m match, size int32) ([]query.TaskSummary, error) {
	if lane == task.ReadyLane {
		return listReady(ctx, tx, m, "", beforeFirst(), size)
	}
	if lane == task.BlockedLane {
		return tx.TaskListHeldBack(ctx, query.TaskListHeldBackParams{
			WorkspaceID: tx.Actor.Workspace.ID, MaxRows: size, LapsedBefore: tx.Actor.Workspace.LapsedBefore(tx.Now),
			Search: m.search, Label: m.label, Priority: m.priority, OwnerID: m.owner, ParentID: m.parent, PhaseIDs: m.phases,
		})
	}
	return tx.TaskListNotReady(ctx, query.TaskListNotReadyParams{
		WorkspaceID: tx.Actor.Workspace.ID, Status: string(lane), MaxRows: size, LapsedBefore: tx.Actor.Workspace.LapsedBefore(tx.Now),
		Search: m.search, Label: m.label, Priority: m.priority, OwnerID: m.owner, ParentID: m.parent, PhaseIDs: m.phases,
	})
}
