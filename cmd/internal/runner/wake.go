package runner

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/handlers/ops"
)

const (
	// hubTimeout is how long a call that begins or reports a wake may take. It runs on even if the runner is stopping.
	hubTimeout      = 10 * time.Second
	closingInterval = 20 * time.Millisecond
)

// wake carries out one order, from the wait for a slot to the report.
func (w *worker) wake(ctx context.Context, c activation.Conversation) error {
	settings, self, err := w.describe()
	if err != nil || self.Problem != "" {
		return err
	}
	release, err := w.takeSlot(ctx, settings.Concurrency)
	if err != nil {
		return err
	}
	defer release()
	if seen := w.awaitClosing(ctx, c); seen.IsOpen() {
		// A hook has been lost, or another process has ended the same conversation. With this, the Hub says what delivery waits for.
		return w.reportEvent(ctx, c, map[agent.State]agent.Event{agent.Idle: agent.Stop, agent.Busy: agent.Tool}[seen.State])
	}
	h, request := hostRun{checkouts: w.checkouts()}, activation.BeginRequest{ID: domain.NewID(), Session: c.Session}
	if h.settings, request.Runner, err = w.describe(); err != nil || ctx.Err() != nil {
		return err
	}
	if h.entry, err = w.journal.open(request.ID); err != nil {
		return err
	}
	ctx, forget := w.stoppable(ctx, request.ID)
	defer forget()
	if h.Begun, err = ops.RunnerBegin.Call(ctx, unstoppable{w.hub()}, request); err != nil {
		return giveUp(h.entry, err)
	}

	w.Log.InfoContext(ctx, "waking", "session", c.Alias, "host", c.Host, "events", len(h.Events))
	h.env = append(w.environment(ctx, w.workspace), "SINARIS_SESSION="+c.Session.String(), markOf(request.ID))
	h.work = w.workEnv(c.Session, h.env)
	report := h.take(ctx)
	report.Reason = reasonFrom(report.Reason)
	return errors.Join(h.entry.keep(report), w.report(ctx, h.entry, report))
}

// giveUp takes a refusal for the usual thing that it is. After any other failure the wake may have begun, so its entry stays.
func giveUp(e entry, err error) error {
	if code := domain.CodeOf(err); code == domain.NotReady || code == domain.BudgetExhausted {
		return e.remove()
	}
	e.release()
	return err
}

func (w *worker) awaitClosing(ctx context.Context, c activation.Conversation) hosts.Presence {
	for {
		seen := hosts.ConversationsIn(w.Home.Data).Look(c.Host, c.ID)
		if !seen.IsClosing || work.Pause(ctx, closingInterval) != nil {
			return seen
		}
	}
}

// stoppable returns a context that an order to stop the wake ends.
func (w *worker) stoppable(ctx context.Context, id uuid.UUID) (_ context.Context, forget func()) {
	ctx, stop := context.WithCancelCause(ctx)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.running[id] = stop
	return ctx, func() {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		delete(w.running, id)
		stop(nil)
	}
}

// unstoppable is a caller whose calls run to their end even if the runner is stopping.
type unstoppable struct {
	hub ops.Caller
}

func (u unstoppable) Do(ctx context.Context, request ops.Request, data any) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), hubTimeout)
	defer cancel()
	return u.hub.Do(ctx, request, data)
}

// report gives the entry up either way: for good if the Hub has answered, and otherwise for a later try.
func (w *worker) report(ctx context.Context, e entry, report activation.Report) error {
	result, err := ops.RunnerFinish.Call(ctx, unstoppable{w.hub()}, e.id.String(), report)
	if domain.CodeOf(err) == domain.Invalid {
		// A host has printed something absurd. The wake must end all the same.
		result, err = ops.RunnerFinish.Call(ctx, unstoppable{w.hub()}, e.id.String(), activation.Report{Outcome: report.Outcome})
	}
	switch {
	case domain.CodeOf(err) == domain.NotFound:
		return e.remove() // It never began.
	case err != nil:
		e.release()
		return err
	}
	w.Log.InfoContext(ctx, "a wake has ended", "session", result.Wake.Alias, "outcome", result.Wake.Outcome, "reason", result.Wake.Reason)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.isSingle {
		w.ended = append(w.ended, result.Wake)
	}
	return e.remove()
}

// reportLeftovers reports the wakes that ended while the Hub was away, and ends and reports those whose runner died.
func (w *worker) reportLeftovers(ctx context.Context) error {
	for _, id := range w.journal.ids() {
		e, isAdopted := w.journal.adopt(id)
		if !isAdopted {
			continue
		}
		report, isKept := e.report()
		if !isKept {
			process.KillMarked(markOf(id))
			report = activation.Report{Outcome: activation.Interrupted, Reason: "its runner died"}
		}
		if err := w.report(ctx, e, report); err != nil {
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
