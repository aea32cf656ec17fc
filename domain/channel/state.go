package channel

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// State is something that stands open in a channel until someone resolves it. A reply never does.
type State struct {
	ChannelID uuid.UUID       `json:"channel_id"`
	Handle    string          `json:"handle"`
	Key       string          `json:"key"`
	Kind      string          `json:"kind"`
	Status    string          `json:"status" enum:"open,resolved"`
	On        *Participant    `json:"on,omitempty" doc:"Whom it waits on."`
	Entry     int64           `json:"entry,omitempty" doc:"The seq that it is about."`
	Value     json.RawMessage `json:"value,omitempty"`
	Seq       int64           `json:"seq" doc:"The entry that records its last change."`
}

// StateResult is the answer that carries one state record.
type StateResult struct {
	State State `json:"state"`
}

// StateRequest opens, changes or resolves a record. What it leaves out stays as it was.
type StateRequest struct {
	Key     string          `json:"key" doc:"Unique in the channel."`
	Kind    string          `json:"kind,omitempty" doc:"Such as pending-answer; needs-input at first."`
	On      string          `json:"on,omitempty" doc:"The address that it waits on, which is subscribed."`
	Entry   int64           `json:"entry,omitempty"`
	Value   json.RawMessage `json:"value,omitempty"`
	Resolve bool            `json:"resolve,omitempty"`
}

// SetState records a change of state as an entry. The last write wins.
func (s *Service) SetState(ctx context.Context, actor domain.Actor, name string, r StateRequest) (StateResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return StateResult{}, err
	}
	if err := domain.FirstProblem(
		checkWords("key", r.Key),
		checkWords("kind", cmp.Or(r.Kind, "k")),
		checkData(r.Value),
	); err != nil {
		return StateResult{}, err
	}
	return write(ctx, s, actor, name, "", func(w *writer) (StateResult, error) {
		state, err := w.nextState(ctx, r)
		if err != nil {
			return StateResult{}, err
		}
		entry := Entry{Type: StateType, Body: map[bool]string{true: "resolved ", false: "opened "}[r.Resolve] + state.Key + " (" + state.Kind + ")"}
		saved := query.StateSaveParams{
			WorkspaceID: actor.Workspace.ID, ChannelID: state.ChannelID, Key: state.Key, Kind: state.Kind, IsOpen: !r.Resolve,
			About: domain.Optional(state.Entry), Value: state.Value,
		}
		if state.On != nil {
			saved.WaitsOn = &state.On.ID
		}
		if state.On != nil && !r.Resolve {
			entry.Body, entry.Mentions = entry.Body+", waiting on @"+state.On.Name, []uuid.UUID{state.On.ID}
			if err := w.tx.SubscriptionStart(ctx, actor.Workspace.ID, entry.Mentions, state.ChannelID); err != nil {
				return StateResult{}, err
			}
		}
		if entry, err = w.log(ctx, entry, r); err != nil {
			return StateResult{}, err
		}
		state.Seq, saved.Seq = entry.Seq, entry.Seq
		return StateResult{state}, w.tx.StateSave(ctx, saved)
	})
}

func (w *writer) nextState(ctx context.Context, r StateRequest) (State, error) {
	known, err := states(ctx, w.tx, query.StateListParams{ChannelID: &w.channel.ID, Key: r.Key, ResolvedToo: true, MaxRows: 1})
	if err != nil {
		return State{}, err
	}
	if r.Resolve && len(known) == 0 {
		return State{}, domain.Errorf(domain.NotFound, "%s has no state %s", w.channel.Handle, r.Key).Next("sinaris state list %s", w.channel.Handle)
	}
	state := append(known, State{ChannelID: w.channel.ID, Handle: w.channel.Handle, Key: r.Key, Kind: "needs-input"})[0]
	state.Kind, state.Entry, state.Status = cmp.Or(r.Kind, state.Kind), cmp.Or(r.Entry, state.Entry), statusOf(!r.Resolve)
	if r.Value != nil {
		state.Value = r.Value
	}
	if r.Entry != 0 {
		if _, err := entryAt(ctx, w.tx, w.channel, r.Entry); err != nil {
			return state, err
		}
	}
	if r.On == "" {
		return state, nil
	}
	on, err := resolve(ctx, w.tx, r.On)
	state.On = new(registrationOf(on).Participant)
	return state, err
}

func statusOf(isOpen bool) string {
	if isOpen {
		return "open"
	}
	return "resolved"
}

// StatesRequest selects state records.
type StatesRequest struct {
	domain.Page
	Channel string `query:"channel" doc:"Only this channel's."`
	All     bool   `query:"all" doc:"The resolved too."`
}

// States lists the open records.
func (s *Service) States(ctx context.Context, actor domain.Actor, r StatesRequest) (found domain.List[State], err error) {
	if err := actor.Require(domain.Read); err != nil {
		return found, err
	}
	type position struct {
		Channel uuid.UUID
		Key     string
	}
	var after position
	limit, err := r.Open(&after)
	if err != nil {
		return found, err
	}
	tx, params := s.store.Direct(actor), query.StateListParams{ResolvedToo: r.All, After: after.Channel, AfterKey: domain.Storable(after.Key), MaxRows: limit}
	if r.Channel != "" {
		channel, err := find(ctx, tx, r.Channel)
		if err != nil {
			return found, err
		}
		params.ChannelID = &channel.ID
	}
	items, err := states(ctx, tx, params)
	if err != nil {
		return found, err
	}
	return domain.Cut(r.Page, items, func(state State) position { return position{state.ChannelID, state.Key} })
}

func states(ctx context.Context, tx *store.Tx, params query.StateListParams) ([]State, error) {
	params.WorkspaceID = tx.Actor.Workspace.ID
	rows, err := tx.StateList(ctx, params)
	return domain.Map(rows, func(row query.StateListRow) State {
		s := row.ChannelState
		state := State{s.ChannelID, row.Handle, s.Key, s.Kind, statusOf(s.IsOpen), nil, domain.ValueOr(s.About, 0), s.Value, s.Seq}
		if s.WaitsOn != nil {
			state.On = &Participant{*s.WaitsOn, *row.ParticipantKind, *row.ParticipantName}
		}
		return state
	}), err
}
