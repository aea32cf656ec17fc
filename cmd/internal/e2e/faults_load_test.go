//go:build faults

package e2e_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/handlers/ops"
	"github.com/sinaris/sinaris/handlers/wire"
)

// act is one write, over all its tries.
type act struct {
	verb, session string
	// mark is a text that only this act stores.
	mark       string
	task       domain.TaskID
	attempt    int32
	refusal    domain.Code
	start, end time.Time
}

// history is what the sessions were told.
type history struct {
	mutex    sync.Mutex
	acts     []act
	breaches []string

	marks, retries, lastTask atomic.Int64
}

func (h *history) violation(format string, values ...any) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.breaches = append(h.breaches, fmt.Sprintf(format, values...))
}

// session is one agent at work. It sends each try to either Hub.
type session struct {
	*rig
	alias  string
	random *rand.Rand
	hubs   [2]client.Client
}

type answer struct {
	Data  json.RawMessage
	Error *domain.Error
}

// send gives false unless the Hub has said for certain what became of the request.
func (s session) send(hub int, request ops.Request, key string) (a answer, isCertain bool) {
	c := s.hubs[hub]
	body, _ := json.Marshal(request.Body) //nolint:errchkjson // They are our own requests.
	outgoing, _ := http.NewRequestWithContext(s.t.Context(), request.Method(), c.Server+request.PathIn(c.Workspace.String()), bytes.NewReader(body))
	outgoing.Header = http.Header{"Authorization": {"Bearer " + c.Token}, wire.SessionHeader: {s.alias}, wire.IdempotencyHeader: {key}}
	response, err := s.transport.RoundTrip(outgoing)
	if err != nil {
		return a, false
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusInternalServerError {
		s.history.violation("%s was answered with a 500", request.Route)
	}
	err = json.NewDecoder(response.Body).Decode(&a)
	return a, err == nil && response.StatusCode < http.StatusInternalServerError
}

// do tries until it has an answer. One in eight that succeed is sent again, and must get the same.
func (s session) do(verb string, id domain.TaskID, request func(mark string) ops.Request) act {
	a := act{verb: verb, session: s.alias, task: id, mark: fmt.Sprint("mark-", s.history.marks.Add(1)), start: time.Now()}
	insist := func() answer {
		for begun := time.Now(); time.Since(begun) < 2*time.Minute; time.Sleep(20 * time.Millisecond) {
			if got, isCertain := s.send(s.random.IntN(2), request(a.mark), a.mark); isCertain {
				return got
			}
			s.history.retries.Add(1)
		}
		s.history.violation("%s got no answer in two minutes", verb)
		return answer{Error: &domain.Error{Code: domain.Timeout}}
	}
	got := insist()
	if a.end = time.Now(); got.Error != nil {
		a.refusal = got.Error.Code
	} else if s.random.IntN(8) == 0 && !bytes.Equal(insist().Data, got.Data) {
		s.history.violation("a repeat of %s, %s, got another answer", verb, a.mark)
	}
	var result task.Result
	if json.Unmarshal(got.Data, &result) == nil && result.Task.ID != 0 {
		a.task, a.attempt = result.Task.ID, result.Task.Attempt
	}
	s.history.mutex.Lock()
	defer s.history.mutex.Unlock()
	s.history.acts = append(s.history.acts, a)
	return a
}

// recentTask is one of the last few, so that graphs grow where work is going on.
func (s session) recentTask() domain.TaskID {
	return domain.TaskID(max(s.history.lastTask.Load()-s.random.Int64N(12), contested))
}

func (s session) step() {
	onTask := func(verb string, id domain.TaskID, body any) {
		s.do(verb, id, func(string) ops.Request { return postRequest("/tasks/"+id.String()+"/"+verb, body) })
	}
	switch roll, contest := s.random.IntN(100), domain.TaskID(1+s.random.IntN(contested)); {
	case roll < 22:
		s.create()
	case roll < 28:
		edit, id := task.UpdateRequest{Add: task.Items{DependsOn: []string{s.recentTask().String()}}}, s.recentTask()
		s.do("link", id, func(string) ops.Request {
			return apiRequest(http.MethodPatch, "/tasks/"+id.String(), edit)
		})
	case roll < 40:
		path := fmt.Sprint("/channels/fault:", s.random.IntN(3), "/entries")
		s.do("append", 0, func(mark string) ops.Request { return postRequest(path, channel.AppendRequest{Body: mark}) })
	case roll < 46:
		onTask("reopen", contest, nil)
	case roll < 49:
		onTask("reopen", s.recentTask(), nil)
	case roll < 62:
		s.work(contest.String())
	default:
		s.work("")
	}
}

func (s session) create() {
	request := task.CreateRequest{}
	for range s.random.IntN(3) {
		request.DependsOn = append(request.DependsOn, s.recentTask().String())
	}
	if s.random.IntN(4) == 0 {
		request.Parent = s.recentTask().String()
	}
	created := s.do("create", 0, func(mark string) ops.Request {
		request.Title = mark
		return postRequest("/tasks", request)
	})
	if int64(created.task) > s.history.lastTask.Load() {
		s.history.lastTask.Store(int64(created.task))
	}
}

// work now and then outstays its lease, and finishes as if it still had the task.
func (s session) work(wanted string) {
	claim := s.do("claim", 0, func(string) ops.Request { return postRequest("/tasks/claim", lifecycle.ClaimRequest{Task: wanted}) })
	if claim.refusal != "" {
		return
	}
	if s.random.IntN(25) == 0 {
		time.Sleep(faultLease + 200*time.Millisecond)
	}
	verb := []string{"complete", "complete", "complete", "complete", "release"}[s.random.IntN(5)]
	s.do(verb, claim.task, func(mark string) ops.Request {
		return postRequest("/tasks/"+claim.task.String()+"/"+verb, lifecycle.FinishRequest{Message: mark + "\n" + domaintest.Report})
	})
}

// under keeps every session at work while something happens, and a little before and after.
func (r *rig) under(happen func()) {
	ctx, stop := context.WithCancel(r.t.Context())
	var working sync.WaitGroup
	defer working.Wait()
	defer stop()
	for i := range faultSessions {
		s := session{r, fmt.Sprint("agent-", i), rand.New(rand.NewPCG(r.random.Uint64(), 0)), [2]client.Client{r.through(0), r.through(1)}}
		working.Go(func() {
			for ctx.Err() == nil {
				s.step()
			}
		})
	}
	r.pause(time.Second)
	happen()
	r.pause(time.Second)
}

// watcher follows the feed as a page does, and comes back with its cursor whenever it is cut off.
type watcher struct {
	stall, mutex sync.Mutex
	types        []feed.Type
}

func (w *watcher) seen() []feed.Type {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return slices.Clip(w.types)
}

func (r *rig) watch(c client.Client) *watcher {
	w := new(watcher)
	follow := func() {
		socket, err := dialFeed(c, int64(len(w.seen())))
		if err != nil {
			return
		}
		defer socket.Close()
		defer context.AfterFunc(r.t.Context(), func() { _ = socket.Close() })()
		for event := (feed.Event{}); socket.ReadJSON(&event) == nil; {
			w.stall.Lock()
			w.mutex.Lock()
			if w.types = append(w.types, event.Type); event.Seq != int64(len(w.types)) {
				r.history.violation("a socket got the event %d in place %d", event.Seq, len(w.types))
			}
			w.mutex.Unlock()
			w.stall.Unlock()
		}
	}
	go func() {
		for ; r.t.Context().Err() == nil; time.Sleep(50 * time.Millisecond) {
			follow()
		}
	}()
	return w
}
