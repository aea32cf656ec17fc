package activation

import (
	"context"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation/wakes"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// SetRequest changes the options of a session that it names.
type SetRequest struct {
	AutoClaim       *bool `json:"auto_claim,omitempty" doc:"Wake it, while it is offline, when there is work that it could claim."`
	ShareTranscript *bool `json:"share_transcript,omitempty" doc:"Let other members read its transcript."`
}

// Set changes a session's options. Its owner's agents may turn one off, and only its owner turns one on.
func (s *Service) Set(ctx context.Context, actor domain.Actor, name string, request SetRequest) (agent.Result, error) {
	permission := domain.Work
	if domain.ValueOr(request.AutoClaim, false) || domain.ValueOr(request.ShareTranscript, false) {
		permission = domain.Steer
	}
	if err := actor.Require(permission); err != nil {
		return agent.Result{}, err
	}
	if request == (SetRequest{}) {
		return agent.Result{}, domain.Errorf(domain.Invalid, "no option was named").Next("sinaris agent set %.100s --auto-claim=true", name)
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (agent.Result, error) {
		session, err := agent.Find(ctx, tx, name)
		if err == nil && (session.UserID != actor.UserID || domain.ActorKind(session.Kind) != domain.Agent) {
			err = domain.Errorf(domain.Forbidden, "%s is not one of your agent sessions", session.Alias).Next("sinaris agent list")
		}
		if err != nil {
			return agent.Result{}, err
		}
		if session, err = agent.SetOptions(ctx, tx, session, request.AutoClaim, request.ShareTranscript); err != nil {
			return agent.Result{}, err
		}
		if err := feed.Record(ctx, tx, request.facts(session)...); err != nil {
			return agent.Result{}, err
		}
		return agent.ResultOf(ctx, tx, session)
	})
}

func (r SetRequest) facts(session query.Session) (facts []feed.Fact) {
	data := struct {
		SetRequest
		Session string `json:"session_id"`
	}{r, session.ID.String()}
	turned := func(option string, isOn *bool) {
		if isOn != nil {
			summary := "turned " + option + map[bool]string{true: " on for ", false: " off for "}[*isOn] + session.Alias
			facts = append(facts, feed.Fact{Type: feed.SessionUpdated, Summary: summary, Data: data})
		}
	}
	turned("auto-claim", r.AutoClaim)
	turned("transcript sharing", r.ShareTranscript)
	return facts
}

// Stop has a session's runner end the run. If no runner is there to do that, the wake is closed at once.
func (s *Service) Stop(ctx context.Context, actor domain.Actor, name string) (WakeResult, error) {
	if err := actor.Require(domain.Steer); err != nil {
		return WakeResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (WakeResult, error) { return stop(ctx, tx, name) })
}

func stop(ctx context.Context, tx *store.Tx, name string) (WakeResult, error) {
	session, err := agent.Find(ctx, tx, name)
	if err == nil {
		session, err = tx.SessionGetLocked(ctx, session.WorkspaceID, session.ID)
	}
	if err != nil {
		return WakeResult{}, err
	}
	wake, err := askToStop(ctx, tx, session)
	if err != nil {
		return WakeResult{}, err
	}
	standing, err := standingOf(ctx, tx, session)
	if err == nil && !isPresent(standing.runner, tx.Now) {
		wake, err = end(ctx, tx, wake, session, Report{Outcome: Stopped})
	}
	return WakeResult{wakeOf(wake, session.Alias)}, err
}

func askToStop(ctx context.Context, tx *store.Tx, session query.Session) (query.Wake, error) {
	wake, err := tx.WakeGetRunning(ctx, session.WorkspaceID, session.ID)
	if db.IsMissing(err) {
		err = domain.Errorf(domain.InvalidTransition, "no runner is running %s", session.Alias).
			Next("`sinaris why %s` says whether one will; a host that a person started is ended in its terminal", session.Alias)
	}
	if err != nil {
		return wake, err
	}
	asked := feed.Fact{Type: feed.WakeStopRequested, Summary: "stopped the run of " + session.Alias, Data: wakeData{Wake: wake.ID, Session: &session.ID}}
	if err := feed.Record(ctx, tx, asked); err != nil {
		return wake, err
	}
	return wakes.AskToStop(ctx, tx, wake.ID)
}
