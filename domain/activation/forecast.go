package activation

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/store"
)

// shownAssignees is how many sessions a form offers.
const shownAssignees = 30

// Forecast is what would come of the reader's sending a session something now.
type Forecast struct {
	Session uuid.UUID
	Alias   string
	Wakes   bool
	// Brief is a few words for a list, and Sentence the whole of it.
	Brief, Sentence string
}

func (s standing) forecast(sender uuid.UUID, isAnswer bool) Forecast {
	f := Forecast{Session: s.session.ID, Alias: s.session.Alias}
	obstacles := s.obstacles(s.callBy(sender, isAnswer))
	if len(obstacles) == 0 {
		f.Wakes, f.Brief, f.Sentence = true, "wakes now", fmt.Sprintf("This wakes %s on %s.", f.Alias, s.runner.Name)
		return f
	}
	f.Brief, f.Sentence = "will not wake", fmt.Sprintf("This wakes no one now: %s.", obstacles[0].Message)
	switch obstacles[0].Code {
	case running, inTurn:
		f.Brief = "at work"
	case nextTurn:
		f.Brief = "waits for its next turn"
	}
	return f
}

func forecasts(ctx context.Context, tx *store.Tx, sessions []query.Session, isAnswer bool) ([]Forecast, error) {
	agents := filter(sessions, func(session query.Session) bool { return domain.ActorKind(session.Kind) == domain.Agent })
	standings, err := standingsOf(ctx, tx, agents)
	return domain.Map(standings, func(s standing) Forecast { return s.forecast(tx.Actor.UserID, isAnswer) }), err
}

// Foresee returns a forecast for each agent among some sessions. isAnswer is for the answer to their own question.
func (s *Service) Foresee(ctx context.Context, actor domain.Actor, isAnswer bool, ids []uuid.UUID) ([]Forecast, error) {
	if err := actor.Require(domain.Read); err != nil || len(ids) == 0 {
		return nil, err
	}
	tx := s.store.Direct(actor)
	sessions, err := tx.SessionListByIDs(ctx, actor.Workspace.ID, ids)
	if err != nil {
		return nil, err
	}
	return forecasts(ctx, tx, sessions, isAnswer)
}

// ForeseeEntry returns a forecast for each session that an entry would be addressed to.
func (s *Service) ForeseeEntry(ctx context.Context, actor domain.Actor, channelName, body string) ([]Forecast, error) {
	if err := actor.Require(domain.Read); err != nil {
		return nil, err
	}
	tx := s.store.Direct(actor)
	addressees, err := channel.Addressees(ctx, tx, channelName, body)
	if err != nil || len(addressees) == 0 {
		return nil, err
	}
	readers, err := tx.ParticipantListSessions(ctx, actor.Workspace.ID, addressees)
	if err != nil {
		return nil, err
	}
	return s.Foresee(ctx, actor, false, domain.Map(readers, func(row query.ParticipantListSessionsRow) uuid.UUID { return row.SessionID }))
}

// Choices are whom the reader could give a task to.
type Choices struct {
	Sessions  []Forecast
	Launchers []Launcher
}

// Choices returns the sessions that were heard from last, and the hosts that the actor could launch.
func (s *Service) Choices(ctx context.Context, actor domain.Actor) (choices Choices, err error) {
	if err := actor.Require(domain.Read); err != nil {
		return choices, err
	}
	tx := s.store.Direct(actor)
	rows, err := recent(ctx, tx, domain.Page{Limit: shownAssignees})
	if err != nil {
		return choices, err
	}
	sessions := domain.Map(rows, func(row query.SessionListRecentRow) query.Session { return row.Session })
	if choices.Sessions, err = forecasts(ctx, tx, sessions, false); err != nil {
		return choices, err
	}
	choices.Launchers, err = launchers(ctx, tx)
	return choices, err
}
