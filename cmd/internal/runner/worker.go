package runner

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v7"
	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/handlers/ops"
)

// A Hub that is away is soon tried again. One that refuses is asked no more often than a heartbeat would.
const (
	firstRetry = 100 * time.Millisecond
	lastRetry  = 3 * time.Second
)

// worker is a runner's work for one workspace.
type worker struct {
	*Runner
	workspace uuid.UUID
	journal   journal
	working   sync.WaitGroup
	// answered holds the transcript orders that are in hand, and reading lets one be read at a time.
	answered []uuid.UUID
	reading  sync.Mutex

	mutex sync.Mutex
	// next holds each session that has a goroutine, and its latest order if that has not been taken up.
	next    map[uuid.UUID]*activation.Conversation
	running map[uuid.UUID]context.CancelCauseFunc
	// ended and failures are kept only for a single round.
	isSingle bool
	ended    []activation.Wake
	failures []error
}

func (r *Runner) newWorker(workspace uuid.UUID) *worker {
	return &worker{
		Runner: r, workspace: workspace, journal: journal(filepath.Join(r.Home.Data, "runner", "wakes", workspace.String())),
		next: map[uuid.UUID]*activation.Conversation{}, running: map[uuid.UUID]context.CancelCauseFunc{},
	}
}

func (w *worker) hub() client.Connection {
	return w.Hub().In(w.workspace.String())
}

func (w *worker) checkouts() []Checkout {
	return slices.DeleteFunc(Enrolled(w.Home, w.Server), func(c Checkout) bool { return c.Workspace != w.workspace })
}

func (w *worker) serve(ctx context.Context) {
	defer w.working.Wait()
	w.listen(ctx, ctx, activation.OrdersRequest{})
}

// listen asks for orders until ctx ends, and carries them out under working.
func (w *worker) listen(ctx, working context.Context, request activation.OrdersRequest) {
	retry := backoff.ExponentialBackOff{InitialInterval: firstRetry, Multiplier: 2, MaxInterval: lastRetry}
	complaint := ""
	for ctx.Err() == nil {
		asking, stop := untilSettingsChange(ctx, w.Home)
		orders, err := w.ask(asking, request)
		isCutShort, isNew := asking.Err() != nil, orders.Digest != request.Seen
		stop()
		request.Seen = orders.Digest
		if err == nil || isCutShort {
			w.carryOut(working, orders)
			retry.Reset()
			complaint = ""
			if !isNew {
				_ = work.Pause(ctx, firstRetry) // A Hub that is stopping answers at once.
			}
			continue
		}
		if err.Error() != complaint {
			complaint = err.Error()
			w.Log.WarnContext(ctx, "the runner has no orders, and will ask again", "workspace", w.workspace, "cause", err)
		}
		wait := retry.NextBackOff()
		if code := domain.CodeOf(err); code == domain.Unauthenticated || code == domain.NotFound || code == domain.Forbidden {
			wait = activation.LongestWait
		}
		_ = work.Pause(ctx, wait) // The loop sees its end.
	}
}

func (w *worker) serveOnce(ctx context.Context) error {
	w.isSingle = true
	orders, err := w.ask(ctx, activation.OrdersRequest{Single: true})
	if err == nil && w.reportEnded(ctx, orders.Open) {
		orders, err = w.ask(ctx, activation.OrdersRequest{Single: true})
	}
	if err != nil {
		return err
	}
	w.carryOut(ctx, orders)
	listening, stop := context.WithCancel(ctx)
	var listener sync.WaitGroup
	// It stays in touch, so that a person can stop a run.
	listener.Go(func() { w.listen(listening, ctx, activation.OrdersRequest{Closing: true}) })
	for w.isBusy() {
		time.Sleep(10 * time.Millisecond)
	}
	stop()
	listener.Wait()
	w.working.Wait()
	return errors.Join(w.failures...)
}

func (w *worker) isBusy() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return len(w.next) > 0
}

// ask settles what other runners have left, and then waits for orders.
func (w *worker) ask(ctx context.Context, request activation.OrdersRequest) (orders activation.Orders, err error) {
	if _, request.Runner, err = w.describe(); err != nil {
		return orders, err
	}
	// A Hub that is away is for the next call to report.
	if err := w.reportLeftovers(ctx); err != nil && domain.CodeOf(err) != domain.HubUnreachable {
		w.fail(ctx, "", err)
	}
	request.Running = w.journal.ids()
	return ops.RunnerWait.Call(ctx, w.hub(), request)
}

func (w *worker) carryOut(ctx context.Context, orders activation.Orders) {
	w.reportEnded(ctx, orders.Open)
	w.answerTranscripts(ctx, orders.Transcripts)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, id := range orders.Stop {
		if stop := w.running[id]; stop != nil {
			stop(endf(activation.Stopped, "a person stopped it"))
		}
	}
	for _, c := range orders.Due {
		if _, isServed := w.next[c.Session]; !isServed {
			w.working.Go(func() { w.wakeWhileDue(ctx, c.Session) })
		}
		w.next[c.Session] = &c
	}
}

// wakeWhileDue wakes one session for as long as orders for it keep coming. The Hub refuses one that is out of date.
func (w *worker) wakeWhileDue(ctx context.Context, session uuid.UUID) {
	for {
		w.mutex.Lock()
		c := w.next[session]
		w.next[session] = nil
		if c == nil {
			delete(w.next, session)
			w.mutex.Unlock()
			return
		}
		w.mutex.Unlock()
		if err := w.wake(ctx, *c); err != nil {
			w.fail(ctx, c.Alias, err)
		}
	}
}

func (w *worker) fail(ctx context.Context, alias string, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	switch {
	case ctx.Err() != nil:
	case w.isSingle:
		w.failures = append(w.failures, err)
	default:
		w.Log.WarnContext(ctx, "a wake went wrong", "session", alias, "cause", err)
	}
}

// reportEnded tells the Hub of the conversations whose hosts have gone with no last hook, and reports whether there were any.
// One of which this machine has no note at all is left until its lease has lapsed.
func (w *worker) reportEnded(ctx context.Context, open []activation.Conversation) (isAny bool) {
	for _, c := range open {
		if seen := hosts.ConversationsIn(w.Home.Data).Look(c.Host, c.ID); seen.State == agent.Offline || (seen.State == "" && c.Lapsed) {
			isAny = w.reportEvent(ctx, c, agent.End) == nil || isAny
		}
	}
	return isAny
}

func (w *worker) reportEvent(ctx context.Context, c activation.Conversation, event agent.Event) error {
	_, err := ops.AgentHook.Call(ctx, w.hub(), agent.HookRequest{Host: c.Host, Conversation: c.ID, Session: c.Session.String(), Event: event})
	return err
}

func (w *worker) answerTranscripts(ctx context.Context, orders []activation.TranscriptOrder) {
	for _, order := range orders {
		if !slices.Contains(w.answered, order.ID) {
			w.working.Go(func() { w.answerTranscript(ctx, order) })
		}
	}
	w.answered = domain.Map(orders, func(order activation.TranscriptOrder) uuid.UUID { return order.ID })
}

func (w *worker) answerTranscript(ctx context.Context, order activation.TranscriptOrder) {
	w.reading.Lock()
	defer w.reading.Unlock()
	var answer activation.TranscriptAnswer
	settings, err := LoadSettings(w.Home)
	if err == nil {
		answer.Lines, err = settings.readTranscript(ctx, order, w.checkouts(), w.environment(ctx, w.workspace))
	}
	if err != nil {
		answer = activation.TranscriptAnswer{Problem: reasonFrom(err.Error())}
	}
	if _, err := ops.RunnerTranscript.Call(ctx, w.hub(), order.ID.String(), answer); err != nil {
		w.fail(ctx, order.Conversation.Alias, err)
	}
}
