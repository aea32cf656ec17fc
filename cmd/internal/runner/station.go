package runner

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
)

// A Hub that is away is soon tried again. One that refuses is asked no more often than a heartbeat would.
const (
	firstRetry = 100 * time.Millisecond
	lastRetry  = 3 * time.Second
)

// station is a runner's work for one workspace.
type station struct {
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

func (r *Runner) station(workspace uuid.UUID) *station {
	return &station{
		Runner: r, workspace: workspace, journal: journal(filepath.Join(r.Home.Data, "runner", "wakes", workspace.String())),
		next: map[uuid.UUID]*activation.Conversation{}, running: map[uuid.UUID]context.CancelCauseFunc{},
	}
}

func post[T any](ctx context.Context, s *station, path string, body any) (data T, err error) {
	c, err := s.Connect(ctx)
	if err != nil {
		return data, err
	}
	c.Root = "/api/workspaces/" + s.workspace.String()
	return client.Call[T](ctx, c, client.Post(path, body))
}

func (s *station) checkouts() []Checkout {
	return slices.DeleteFunc(Enrolled(s.Home, s.Server), func(c Checkout) bool { return c.Workspace != s.workspace })
}

func (s *station) serve(ctx context.Context) {
	defer s.working.Wait()
	s.listen(ctx, ctx, activation.OrdersRequest{})
}

// listen asks for orders until ctx ends, and carries them out under work.
func (s *station) listen(ctx, work context.Context, request activation.OrdersRequest) {
	retry, complaint := firstRetry, ""
	for ctx.Err() == nil {
		asking, stop := untilSettingsChange(ctx, s.Home)
		orders, err := s.ask(asking, request)
		isCutShort, isNew := asking.Err() != nil, orders.Digest != request.Seen
		stop()
		if request.Seen = orders.Digest; err == nil || isCutShort {
			s.obey(work, orders)
			if retry, complaint = firstRetry, ""; !isNew {
				_ = pause(ctx, firstRetry) // A Hub that is stopping answers at once.
			}
			continue
		}
		if err.Error() != complaint {
			complaint = err.Error()
			s.Log.WarnContext(ctx, "the runner has no orders, and will ask again", "workspace", s.workspace, "cause", err)
		}
		wait := retry
		if code := domain.CodeOf(err); code == domain.Unauthenticated || code == domain.NotFound || code == domain.Forbidden {
			wait = activation.LongestWait
		}
		_ = pause(ctx, wait) // The loop sees its end.
		retry = min(2*retry, lastRetry)
	}
}

func (s *station) serveOnce(ctx context.Context) error {
	s.isSingle = true
	orders, err := s.ask(ctx, activation.OrdersRequest{Single: true})
	if err == nil && s.reportEnded(ctx, orders.Open) {
		orders, err = s.ask(ctx, activation.OrdersRequest{Single: true})
	}
	if err != nil {
		return err
	}
	s.obey(ctx, orders)
	listening, stop := context.WithCancel(ctx)
	var listener sync.WaitGroup
	// It stays in touch, so that a person can stop a run.
	listener.Go(func() { s.listen(listening, ctx, activation.OrdersRequest{Closing: true}) })
	for s.isBusy() {
		time.Sleep(10 * time.Millisecond)
	}
	stop()
	listener.Wait()
	s.working.Wait()
	return errors.Join(s.failures...)
}

func (s *station) isBusy() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return len(s.next) > 0
}

// ask settles what other runners have left, and then waits for orders.
func (s *station) ask(ctx context.Context, request activation.OrdersRequest) (orders activation.Orders, err error) {
	if _, request.Runner, err = s.describe(); err != nil {
		return orders, err
	}
	// A Hub that is away is for the next call to report.
	if err := s.settleLeftovers(ctx); err != nil && domain.CodeOf(err) != domain.HubUnreachable {
		s.fail(ctx, "", err)
	}
	request.Running = s.journal.ids()
	return post[activation.Orders](ctx, s, "/runner/wait", request)
}

func (s *station) obey(ctx context.Context, orders activation.Orders) {
	s.reportEnded(ctx, orders.Open)
	s.answerTranscripts(ctx, orders.Transcripts)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, id := range orders.Stop {
		if stop := s.running[id]; stop != nil {
			stop(endf(activation.Stopped, "a person stopped it"))
		}
	}
	for _, c := range orders.Due {
		if _, isTended := s.next[c.Session]; !isTended {
			s.working.Go(func() { s.tend(ctx, c.Session) })
		}
		s.next[c.Session] = &c
	}
}

// tend wakes one session for as long as orders for it keep coming. The Hub refuses one that is out of date.
func (s *station) tend(ctx context.Context, session uuid.UUID) {
	for {
		s.mutex.Lock()
		c := s.next[session]
		if s.next[session] = nil; c == nil {
			delete(s.next, session)
			s.mutex.Unlock()
			return
		}
		s.mutex.Unlock()
		if err := s.wake(ctx, *c); err != nil {
			s.fail(ctx, c.Alias, err)
		}
	}
}

func (s *station) fail(ctx context.Context, alias string, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch {
	case ctx.Err() != nil:
	case s.isSingle:
		s.failures = append(s.failures, err)
	default:
		s.Log.WarnContext(ctx, "a wake went wrong", "session", alias, "cause", err)
	}
}

// reportEnded tells the Hub of the conversations whose hosts have gone with no last hook, and reports whether there were any.
// One of which this machine has no note at all is left until its lease has lapsed.
func (s *station) reportEnded(ctx context.Context, open []activation.Conversation) (isAny bool) {
	for _, c := range open {
		if seen := hosts.ConversationsIn(s.Home.Data).Look(c.Host, c.ID); seen.State == agent.Offline || (seen.State == "" && c.Lapsed) {
			isAny = s.reportEvent(ctx, c, agent.End) == nil || isAny
		}
	}
	return isAny
}

func (s *station) reportEvent(ctx context.Context, c activation.Conversation, event agent.Event) error {
	_, err := post[agent.HookResult](ctx, s, "/hooks", agent.HookRequest{Host: c.Host, Conversation: c.ID, Session: c.Session.String(), Event: event})
	return err
}

func (s *station) answerTranscripts(ctx context.Context, orders []activation.TranscriptOrder) {
	for _, order := range orders {
		if !slices.Contains(s.answered, order.ID) {
			s.working.Go(func() { s.answerTranscript(ctx, order) })
		}
	}
	s.answered = domain.Map(orders, func(order activation.TranscriptOrder) uuid.UUID { return order.ID })
}

func (s *station) answerTranscript(ctx context.Context, order activation.TranscriptOrder) {
	s.reading.Lock()
	defer s.reading.Unlock()
	var answer activation.TranscriptAnswer
	settings, err := LoadSettings(s.Home)
	if err == nil {
		answer.Lines, err = settings.readTranscript(ctx, order, s.checkouts(), s.environment(ctx, s.workspace))
	}
	if err != nil {
		answer = activation.TranscriptAnswer{Problem: reasonFrom(err.Error())}
	}
	if _, err := post[activation.Answered](ctx, s, "/runner/transcripts/"+order.ID.String(), answer); err != nil {
		s.fail(ctx, order.Conversation.Alias, err)
	}
}
