package activation

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation/wakes"
	"github.com/sinaris/sinaris/domain/store"
)

// Usage is what a host reported.
type Usage struct {
	Input  int64   `json:"input_tokens" minimum:"0" maximum:"1000000000000" doc:"Less those that were read from a cache."`
	Output int64   `json:"output_tokens" minimum:"0" maximum:"1000000000000"`
	Cached int64   `json:"cached_tokens" minimum:"0" maximum:"1000000000000" doc:"Input that was read from a cache. No budget counts it."`
	Cost   float64 `json:"cost_usd" minimum:"0" maximum:"1000000" doc:"0 if the host gives no price."`
}

// Tokens returns those that budgets count.
func (u Usage) Tokens() int64 {
	return u.Input + u.Output
}

// Plus returns the sum of two usages.
func (u Usage) Plus(other Usage) Usage {
	return Usage{u.Input + other.Input, u.Output + other.Output, u.Cached + other.Cached, u.Cost + other.Cost}
}

func (u Usage) scaled(share float64) Usage {
	scale := func(tokens int64) int64 { return int64(float64(tokens) * share) }
	return Usage{scale(u.Input), scale(u.Output), scale(u.Cached), u.Cost * share}
}

func (u Usage) minus(other Usage) Usage {
	return Usage{max(u.Input-other.Input, 0), max(u.Output-other.Output, 0), max(u.Cached-other.Cached, 0), max(u.Cost-other.Cost, 0)}
}

// Reading is usage as a host gives it: for this run, or for the whole conversation so far.
type Reading struct {
	Usage
	TokensAreTotal bool `json:"tokens_are_total,omitempty"`
	CostIsTotal    bool `json:"cost_is_total,omitempty"`
}

// since returns what one run added to the totals before it, and the new totals. A total that has shrunk has been started afresh,
// and one of zero was not reported.
func (r Reading) since(before Usage) (added, totals Usage) {
	added, totals = r.Usage, before
	if r.TokensAreTotal && r.Tokens() > 0 {
		if r.Tokens() >= before.Tokens() {
			added = added.minus(Usage{before.Input, before.Output, before.Cached, 0})
		}
		totals.Input, totals.Output, totals.Cached = r.Input, r.Output, r.Cached
	}
	if r.CostIsTotal && r.Cost > 0 {
		if r.Cost >= before.Cost {
			added.Cost -= before.Cost
		}
		totals.Cost = r.Cost
	}
	return added, totals
}

// recordUsage stores what an ended wake used, and marks it as reported.
func recordUsage(ctx context.Context, tx *store.Tx, wake query.Wake, report Report) error {
	if report.Usage == nil {
		return wakes.SetReported(ctx, tx, wake.ID, report.Conversation, nil)
	}
	var before Usage
	stored, err := tx.WakeGetTotals(ctx, wake.WorkspaceID, wake.SessionID, report.Conversation)
	if err == nil {
		err = json.Unmarshal(stored, &before)
	}
	if err != nil && !db.IsMissing(err) {
		return err
	}
	added, totals := report.Usage.since(before)
	encoded, err := json.Marshal(totals)
	if err != nil {
		return err
	}
	attempts, err := tx.AttemptListSince(ctx, query.AttemptListSinceParams{
		WorkspaceID: wake.WorkspaceID, IDs: []uuid.UUID{wake.SessionID}, Since: wake.StartedAt, MaxRows: domain.MaxPageSize,
	})
	if err != nil {
		return err
	}
	for task, part := range divide(added, wake, attempts) {
		if err := AddUsage(ctx, tx, Spender{Session: wake.SessionID, Task: domain.TaskID(task), Wake: &wake.ID}, part); err != nil {
			return err
		}
	}
	return wakes.SetReported(ctx, tx, wake.ID, report.Conversation, encoded)
}

// Spender is whose account some usage goes to. Its task is 0, and its wake nil, if there is none.
type Spender struct {
	Session uuid.UUID
	Task    domain.TaskID
	Wake    *uuid.UUID
}

// AddUsage counts tokens and cost against the budgets.
func AddUsage(ctx context.Context, tx *store.Tx, by Spender, usage Usage) error {
	return tx.UsageAdd(ctx, query.UsageAddParams{
		WorkspaceID: tx.Actor.Workspace.ID, SessionID: by.Session, TaskID: domain.Optional(int64(by.Task)), WakeID: by.Wake, Now: tx.Now,
		InputTokens: usage.Input, OutputTokens: usage.Output, CachedTokens: usage.Cached, CostUSD: usage.Cost,
	})
}

// divide shares a run's usage among the tasks that it held, by how long it held each. Task 0 is none.
func divide(usage Usage, wake query.Wake, attempts []query.AttemptListSinceRow) map[int64]Usage {
	heldFor := map[int64]time.Duration{}
	var whole time.Duration
	var last int64
	for _, attempt := range attempts {
		from := slices.MaxFunc([]time.Time{attempt.StartedAt, wake.StartedAt}, time.Time.Compare)
		to := slices.MinFunc([]time.Time{domain.ValueOr(attempt.EndedAt, *wake.EndedAt), *wake.EndedAt}, time.Time.Compare)
		if to.After(from) {
			heldFor[attempt.TaskID] += to.Sub(from)
			whole, last = whole+to.Sub(from), attempt.TaskID
		}
	}
	parts, rest := map[int64]Usage{}, usage
	for task, length := range heldFor {
		if task != last {
			parts[task] = usage.scaled(float64(length) / float64(whole))
			rest = rest.minus(parts[task])
		}
	}
	parts[last] = rest
	return parts
}

// UsageRequest says what to sum usage by.
type UsageRequest struct {
	domain.Page
	By string `query:"by" enum:"session,task" doc:"session by default."`
}

// UsageItem is all that one session or task has used.
type UsageItem struct {
	ID   string `json:"id"`
	Name string `json:"name" doc:"The session's alias, or the task's title."`
	Usage
}

// Usage sums what hosts have reported, for each session or task that has any.
func (s *Service) Usage(ctx context.Context, actor domain.Actor, request UsageRequest) (list domain.List[UsageItem], err error) {
	if err := actor.Require(domain.Read); err != nil {
		return list, err
	}
	var after string
	limit, err := request.Open(&after)
	if err != nil {
		return list, err
	}
	tx := s.store.Direct(actor)
	var items []UsageItem
	if request.By == "task" {
		items, err = usageByTask(ctx, tx, domain.ParseID[domain.TaskID](after), limit)
	} else {
		params := query.UsageSumBySessionParams{MaxRows: limit}
		params.After, _ = uuid.Parse(after) // The first page has none.
		items, err = usageBySession(ctx, tx, params)
	}
	if err != nil {
		return list, err
	}
	return domain.Cut(request.Page, items, func(item UsageItem) string { return item.ID })
}

func usageByTask(ctx context.Context, tx *store.Tx, after domain.TaskID, limit int32) ([]UsageItem, error) {
	rows, err := tx.UsageSumByTask(ctx, tx.Actor.Workspace.ID, int64(after), limit)
	return domain.Map(rows, func(row query.UsageSumByTaskRow) UsageItem {
		return UsageItem{domain.TaskID(row.ID).String(), row.Title, Usage{row.InputTokens, row.OutputTokens, row.CachedTokens, row.CostUSD}}
	}), err
}

func usageBySession(ctx context.Context, tx *store.Tx, params query.UsageSumBySessionParams) ([]UsageItem, error) {
	params.WorkspaceID = tx.Actor.Workspace.ID
	rows, err := tx.UsageSumBySession(ctx, params)
	return domain.Map(rows, func(row query.UsageSumBySessionRow) UsageItem {
		return UsageItem{row.SessionID.String(), row.Alias, Usage{row.InputTokens, row.OutputTokens, row.CachedTokens, row.CostUSD}}
	}), err
}
