package activation

import (
	"context"
	"fmt"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task/diagnosis"
)

// Why says what a task or a part of the plan waits for; or, of a session, why it is or is not being woken.
func (s *Service) Why(ctx context.Context, actor domain.Actor, reference string) (diagnosis.Explanation, error) {
	why, notPlanned := s.plans.Why(ctx, actor, reference)
	if _, isTask := domain.ParseTaskID(reference); domain.CodeOf(notPlanned) != domain.NotFound || isTask {
		return why, notPlanned
	}
	return store.Read(ctx, s.store, actor, func(tx *store.Tx) (diagnosis.Explanation, error) {
		session, err := agent.Find(ctx, tx, reference)
		if code := domain.CodeOf(err); code == domain.NotFound || code == domain.TooLarge {
			err = notPlanned
		}
		if err != nil {
			return why, err
		}
		standing, err := standingOf(ctx, tx, session)
		if err != nil {
			return why, err
		}
		return standing.explain(), nil
	})
}

func (s standing) explain() diagnosis.Explanation {
	alias, queued := s.session.Alias, s.inState(dispatch.Queued)
	obstacles := s.obstacles(s.queuedCall())
	why := diagnosis.Explanation{ID: alias, Summary: alias + " is not being woken"}
	switch {
	case s.isRunning():
		why.Summary = fmt.Sprintf("%s was woken for %s, and is running", alias, domain.Counted(len(s.last.DispatchIDs), "event"))
	case s.isLost():
	case len(queued) == 0:
		obstacles = append(obstacles, s.nothingQueued()...)
	case len(obstacles) == 0:
		why.Ready, why.Summary = true, fmt.Sprintf("%s is woken as soon as the runner on %s has a free slot", alias, s.runner.Name)
	}
	for _, d := range s.pending {
		obstacles = append(obstacles, obstacle("dispatch_"+string(d.State), s.hintFor(d), "%s", describe(d))...)
	}
	return why.Because(domain.Map(obstacles, func(o Obstacle) diagnosis.Reason {
		return diagnosis.Reason{Code: o.Code, Message: o.Message, Hint: o.Hint, Root: true}
	}))
}

func describe(d dispatch.Dispatch) string {
	state := map[dispatch.State]string{dispatch.Queued: "is queued", dispatch.Delivering: "is being delivered", dispatch.Failed: "has failed"}[d.State]
	text := fmt.Sprintf("%s from %s to %s %s", d.Event.Type.Words(), d.Event.Source.Name, d.Event.Session.Alias, state)
	if d.Reason != "" {
		text += ": " + d.Reason
	}
	return text
}

func (s standing) hintFor(d dispatch.Dispatch) string {
	switch {
	case d.State == dispatch.Delivering:
		return "sinaris agent show " + s.session.Alias
	case d.State == dispatch.Failed && s.hasConversation():
		return "sinaris agent resume " + s.session.Alias
	default:
		return "`sinaris dispatch drop " + d.ID.String() + "` gives it up, and leaves any task as it is"
	}
}
