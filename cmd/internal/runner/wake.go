package runner

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
)

const (
	// hubPatience is how long a call that begins or reports a wake may take. It runs on even if the runner is stopping.
	hubPatience     = 10 * time.Second
	closingInterval = 20 * time.Millisecond
)

// wake carries out one order, from the wait for a slot to the report.
func (s *station) wake(ctx context.Context, c activation.Conversation) error {
	settings, self, err := s.describe()
	if err != nil || self.Problem != "" {
		return err
	}
	release, err := s.takeSlot(ctx, settings.Concurrency)
	if err != nil {
		return err
	}
	defer release()
	if seen := s.awaitClosing(ctx, c); seen.IsOpen() {
		// A hook has been lost, or another process has ended the same conversation. With this, the Hub says what delivery waits for.
		return s.reportEvent(ctx, c, map[agent.State]agent.Event{agent.Idle: agent.Stop, agent.Busy: agent.Tool}[seen.State])
	}
	t, request := turn{checkouts: s.checkouts()}, activation.BeginRequest{ID: domain.NewID(), Session: c.Session}
	if t.settings, request.Runner, err = s.describe(); err != nil || ctx.Err() != nil {
		return err
	}
	if t.page, err = s.journal.open(request.ID); err != nil {
		return err
	}
	ctx, forget := s.stoppable(ctx, request.ID)
	defer forget()
	if t.Begun, err = postToEnd[activation.Begun](ctx, s, "/runner/wakes", request); err != nil {
		return giveUp(t.page, err)
	}

	s.Log.InfoContext(ctx, "waking", "session", c.Alias, "host", c.Host, "events", len(t.Events))
	t.env = append(s.environment(ctx, s.workspace), "SINARIS_SESSION="+c.Session.String(), markOf(request.ID))
	report := t.take(ctx)
	report.Reason = reasonFrom(report.Reason)
	return errors.Join(t.page.keep(report), s.report(ctx, t.page, report))
}

// giveUp takes a refusal for the usual thing that it is. After any other failure the wake may have begun, so its page stays.
func giveUp(p page, err error) error {
	if code := domain.CodeOf(err); code == domain.NotReady || code == domain.BudgetExhausted {
		return p.tearOut()
	}
	p.leave()
	return err
}

func (s *station) awaitClosing(ctx context.Context, c activation.Conversation) hosts.Sighting {
	for {
		seen := hosts.ConversationsIn(s.Home.Data).Look(c.Host, c.ID)
		if !seen.IsClosing || pause(ctx, closingInterval) != nil {
			return seen
		}
	}
}

// stoppable returns a context that an order to stop the wake ends.
func (s *station) stoppable(ctx context.Context, id uuid.UUID) (_ context.Context, forget func()) {
	ctx, stop := context.WithCancelCause(ctx)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.running[id] = stop
	return ctx, func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		delete(s.running, id)
		stop(nil)
	}
}

func postToEnd[T any](ctx context.Context, s *station, path string, body any) (T, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), hubPatience)
	defer cancel()
	return post[T](ctx, s, path, body)
}

// report gives the page up either way: for good if the Hub has answered, and otherwise for a later try.
func (s *station) report(ctx context.Context, p page, report activation.Report) error {
	result, err := postToEnd[activation.WakeResult](ctx, s, "/runner/wakes/"+p.id.String(), report)
	if domain.CodeOf(err) == domain.Invalid {
		// A host has printed something absurd. The wake must end all the same.
		result, err = postToEnd[activation.WakeResult](ctx, s, "/runner/wakes/"+p.id.String(), activation.Report{Outcome: report.Outcome})
	}
	switch {
	case domain.CodeOf(err) == domain.NotFound:
		return p.tearOut() // It never began.
	case err != nil:
		p.leave()
		return err
	}
	s.Log.InfoContext(ctx, "a wake has ended", "session", result.Wake.Alias, "outcome", result.Wake.Outcome, "reason", result.Wake.Reason)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.isSingle {
		s.ended = append(s.ended, result.Wake)
	}
	return p.tearOut()
}

// settleLeftovers reports the wakes that ended while the Hub was away, and ends and reports those whose runner died.
func (s *station) settleLeftovers(ctx context.Context) error {
	for _, id := range s.journal.ids() {
		p, isAdopted := s.journal.adopt(id)
		if !isAdopted {
			continue
		}
		report, isKept := p.report()
		if !isKept {
			endStragglers(id)
			report = activation.Report{Outcome: activation.Interrupted, Reason: "its runner died"}
		}
		if err := s.report(ctx, p, report); err != nil {
			return err
		}
	}
	return nil
}

// reasonFrom returns the start of what a host or an error said, as it may leave the machine.
func reasonFrom(text string) string {
	redacted, err := safe(domain.Head(text, keptBytes))
	if err != nil {
		return "its words could not be redacted"
	}
	return domain.Head(domain.OneLine(redacted), activation.MaxReasonBytes)
}
