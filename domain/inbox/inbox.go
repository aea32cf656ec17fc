// Package inbox answers "what needs me?". It stores nothing: each item follows from the state of what it is about,
// so it leaves when that is settled, by whatever route.
package inbox

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/store"
)

const (
	// oldestOfKind is how many items of one kind are listed. More appear as those are settled.
	oldestOfKind = 200
	// MostHeldUp is where counting the work behind an item stops.
	MostHeldUp = 1_000
)

// Kind is what an item asks of a person.
type Kind string

// The kinds.
const (
	Decision      Kind = "decision"
	Review        Kind = "review"
	Approval      Kind = "approval"
	Patch         Kind = "patch"
	SignOff       Kind = "sign_off"
	DesignChanged Kind = "design_changed"
	FailedTask    Kind = "failed_task"
	BrokenTask    Kind = "broken_task"
	StrandedTask  Kind = "stranded_task"
	Stuck         Kind = "stuck"
	SpentBudget   Kind = "spent_budget"
	Mention       Kind = "mention"
	OpenState     Kind = "open_state"
)

// Words names the kind for a reader.
func (k Kind) Words() string {
	if k == SignOff {
		return "sign-off"
	}
	return strings.ReplaceAll(string(k), "_", " ")
}

// Item is one thing that waits on a person.
type Item struct {
	ID        string         `json:"id" doc:"The same for as long as it is in the inbox."`
	Kind      Kind           `json:"kind" enum:"decision,review,approval,patch,sign_off,design_changed,failed_task,broken_task,stranded_task,stuck,spent_budget,mention,open_state"` //nolint:lll // A tag cannot wrap.
	Summary   string         `json:"summary"`
	Text      string         `json:"text,omitempty" doc:"What someone wrote: a report or a message, as Markdown."`
	Command   string         `json:"command" doc:"What settles it, or shows how to. Words in capitals are yours to fill in."`
	HoldsUp   int64          `json:"holds_up" doc:"The tasks that wait for it, its own included, counted up to 1,000."`
	Since     time.Time      `json:"since"`
	Task      *domain.TaskID `json:"task_id,omitempty"`
	TaskTitle string         `json:"task_title,omitempty"`

	Attempt  int32               `json:"attempt,omitempty" doc:"That of the task which is in review."`
	Revision int32               `json:"revision,omitempty" doc:"That of the task, when it was listed."`
	Flagged  bool                `json:"flagged,omitempty" doc:"Whether its design has changed since it was claimed."`
	Doubts   proof.Doubts        `json:"doubts,omitempty" doc:"Those of the task which is in review."`
	Repair   domain.TaskID       `json:"repair,omitempty" doc:"The task that is to mend a broken one."`
	Blocker  domain.TaskID       `json:"blocker,omitempty" doc:"The cancelled task that it waits for."`
	Session  *uuid.UUID          `json:"session,omitempty" doc:"The one that settling it may wake."`
	Decision *decision.Decision  `json:"decision,omitempty"`
	Approval *approval.Request   `json:"approval,omitempty"`
	Run      *evaluator.Run      `json:"run,omitempty"`
	Pipeline *pipeline.Run       `json:"pipeline_run,omitempty"`
	Trouble  *activation.Trouble `json:"trouble,omitempty"`
	Place    *Place              `json:"place,omitempty"`

	run domain.RunID
	// gates says that a release waits for it, whatever tasks do.
	gates bool
}

// Place is where in a channel an item stands.
type Place struct {
	ChannelID uuid.UUID `json:"channel_id"`
	Handle    string    `json:"handle"`
	Seq       int64     `json:"seq" doc:"The message to answer."`
	ReadTo    int64     `json:"read_to,omitempty" doc:"Reading to here settles it."`
	Key       string    `json:"key,omitempty" doc:"That of an open state."`
}

// Inbox is one page of the items, those that hold most work up first, and then the oldest.
type Inbox struct {
	domain.List[Item]
	Count int `json:"count" doc:"Of all pages."`
}

// Service reads inboxes. An agent gets that of its user.
type Service struct {
	store *store.Store
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store}
}

// Count returns how many items there are, which costs less than listing them.
func (s *Service) Count(ctx context.Context, actor domain.Actor) (int, error) {
	if err := actor.Require(domain.Read); err != nil {
		return 0, err
	}
	items, err := gather(ctx, s.store.Direct(actor))
	return len(items), err
}

// Find returns an item without its weight, its text or its run, for as long as it is in the inbox.
func (s *Service) Find(ctx context.Context, actor domain.Actor, id string) (Item, error) {
	if err := actor.Require(domain.Read); err != nil {
		return Item{}, err
	}
	items, err := gather(ctx, s.store.Direct(actor))
	if err != nil {
		return Item{}, err
	}
	i := slices.IndexFunc(items, func(item Item) bool { return item.ID == id })
	if i < 0 {
		return Item{}, domain.SettledMeanwhile()
	}
	return items[i], nil
}

// List returns one page.
func (s *Service) List(ctx context.Context, actor domain.Actor, page domain.Page) (inbox Inbox, err error) {
	if err := actor.Require(domain.Read); err != nil {
		return inbox, err
	}
	var skipped int
	if _, err := page.Open(&skipped); err != nil {
		return inbox, err
	}
	return store.Read(ctx, s.store, actor, func(tx *store.Tx) (Inbox, error) {
		items, err := gather(ctx, tx)
		if err != nil {
			return inbox, err
		}
		if err := weigh(ctx, tx, items); err != nil {
			return inbox, err
		}
		slices.SortFunc(items, func(a, b Item) int {
			return cmp.Or(cmp.Compare(b.weight(), a.weight()), a.Since.Compare(b.Since), strings.Compare(a.ID, b.ID))
		})
		inbox.Count, skipped = len(items), min(max(skipped, 0), len(items))
		inbox.List, err = domain.Cut(page, items[skipped:], func(last Item) int {
			return slices.IndexFunc(items, func(item Item) bool { return item.ID == last.ID }) + 1
		})
		for i := 0; i < len(inbox.Items) && err == nil; i++ {
			err = inbox.Items[i].complete(ctx, tx)
		}
		return inbox, err
	})
}

// IsAnswer reports whether settling the item answers a session that has asked.
func (item Item) IsAnswer() bool {
	return item.Kind == Decision || item.Kind == Approval
}

// Cost says how much work the item holds up, or is empty if that is none.
func (item Item) Cost() string {
	switch {
	case item.HoldsUp == 0:
		return ""
	case item.HoldsUp >= MostHeldUp:
		return "holds up 1,000 tasks or more"
	default:
		return "holds up " + domain.Counted(int(item.HoldsUp), "task")
	}
}

// weight counts a release that waits as one task.
func (item Item) weight() int64 {
	if item.gates {
		return max(item.HoldsUp, 1)
	}
	return item.HoldsUp
}

// weigh adds to each item what it needs of its task.
func weigh(ctx context.Context, tx *store.Tx, items []Item) error {
	ids := domain.Map(items, func(item Item) int64 { return int64(domain.ValueOr(item.Task, 0)) })
	rows, err := tx.InboxWeigh(ctx, MostHeldUp, tx.Actor.Workspace.ID, ids)
	tasks := map[int64]query.InboxWeighRow{}
	for _, row := range rows {
		tasks[row.ID] = row
	}
	for i, id := range ids {
		item, own := &items[i], tasks[id]
		// A mere mention keeps no one from working, and nor does a broken task, which stays done.
		if item.TaskTitle = own.Title; item.Kind != Mention && item.Kind != BrokenTask {
			item.HoldsUp = own.HoldsUp
		}
		if item.Kind == Review || item.Kind == FailedTask {
			item.Text = own.Message
		}
	}
	return err
}

// complete adds what is too large to gather for every item.
func (item *Item) complete(ctx context.Context, tx *store.Tx) (err error) {
	if item.Approval != nil {
		*item.Approval, err = approval.Get(ctx, tx, item.ID)
		return err
	}
	if item.Kind == Patch {
		result, err := pipeline.Get(ctx, tx, item.ID)
		item.Pipeline = &result.Run
		return err
	}
	if item.run == 0 {
		return nil
	}
	run, err := evaluator.LoadRun(ctx, tx, item.run)
	item.Run = &run
	return err
}
