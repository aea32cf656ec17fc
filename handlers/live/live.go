// Package live serves a workspace's feed over a websocket: one JSON event a message, from the client's cursor.
package live

import (
	"bytes"
	"cmp"
	"context"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/gorilla/websocket"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/handlers/gate"
	"github.com/sinaris/sinaris/handlers/wire"
)

const (
	// writeTimeout is how long a client may leave its socket full before it is dropped.
	writeTimeout = 10 * time.Second
	pingInterval = 15 * time.Second
	// silenceTimeout is how long a client may go without answering a ping.
	silenceTimeout = 4 * pingInterval
	// Clients have nothing to say, so only control frames need to fit.
	readLimit = 512
)

// Handler is the websocket route.
type Handler struct {
	closing  context.Context //nolint:containedctx // Hijacked connections outlive the server's own shutdown.
	feed     *feed.Service
	gate     *gate.Gate
	log      *slog.Logger
	upgrader websocket.Upgrader
	seats    *seats
	buffers  *sync.Pool
}

// New returns the route. Its sockets close when closing ends.
func New(closing context.Context, feed *feed.Service, gate *gate.Gate, log *slog.Logger) *Handler {
	// With no CheckOrigin of ours, the upgrader refuses any Origin but the Hub's own.
	upgrader := websocket.Upgrader{ReadBufferSize: readLimit, WriteBufferPool: &sync.Pool{}, Error: refuseUpgrade}
	return &Handler{closing: closing, feed: feed, gate: gate, log: log, upgrader: upgrader, seats: &seats{byUser: map[uuid.UUID]int{}}, buffers: newBuffers()}
}

func refuseUpgrade(w http.ResponseWriter, _ *http.Request, status int, reason error) {
	code := domain.Usage
	if status == http.StatusForbidden {
		code = domain.Forbidden
	}
	refusal := domain.Errorf(code, "%s", reason).Next("open it as a websocket, from the Hub's own pages or with no Origin")
	(&wire.Failure{Refusal: refusal}).WriteAs(w, status)
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var leave func()
	actor, after, err := h.admit(r)
	if err == nil {
		leave, err = h.seats.take(actor.UserID)
	}
	if err != nil {
		wire.Fail(r.Context(), h.log, err).Write(w)
		return
	}
	defer leave()
	conn := &corked{buffers: h.buffers}
	socket, err := h.upgrader.Upgrade(corking{w, conn}, r, nil)
	if err != nil {
		return // The upgrader has answered.
	}

	ctx, stop := context.WithCancel(r.Context())
	var helpers sync.WaitGroup
	helpers.Go(func() { defer stop(); discardInput(socket) })
	helpers.Go(func() { defer socket.Close(); h.keepAlive(ctx, r, socket) })

	// The feed is in order, so checking at such an event keeps every later one from a user who has lost access, on any Hub.
	ofMembers, user := []byte(`"type":"`+feed.MemberEvents.Prefix()), []byte(actor.UserID.String())
	send := func(event []byte) error {
		if bytes.Contains(event, ofMembers) && bytes.Contains(event, user) {
			if err := h.readmit(r, socket); err != nil {
				return err
			}
		}
		if err := socket.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
			return err
		}
		return socket.WriteMessage(websocket.TextMessage, event)
	}
	err = h.feed.Follow(ctx, actor, after, func(events [][]byte) error {
		return conn.gather(func() (err error) {
			for i := 0; i < len(events) && err == nil; i++ {
				err = send(events[i])
			}
			return err
		})
	})
	h.log.DebugContext(ctx, "socket closed", "cause", err)
	stop()
	helpers.Wait()
}

func (h *Handler) admit(r *http.Request) (actor domain.Actor, after int64, err error) {
	if actor, err = h.gate.Watcher(r); err != nil {
		return actor, 0, err
	}
	head, err := h.feed.Head(r.Context(), actor)
	if err != nil {
		return actor, 0, err
	}
	// A cursor past the end is from another database, such as the one before a restore, and would skip events.
	after, err = strconv.ParseInt(cmp.Or(r.URL.Query().Get("after"), "0"), 10, 64)
	if err != nil || after < 0 || after > head {
		return actor, 0, domain.Errorf(domain.Invalid, "after must be a seq from 0 to %d, where the feed ends", head).
			Next("pass the seq of the last event that you saw").With(domain.Details{Field: "after"})
	}
	return actor, after, nil
}

// keepAlive pings the client, and returns when the socket should close: its credentials are checked anew each time.
func (h *Handler) keepAlive(ctx context.Context, r *http.Request, socket *websocket.Conn) {
	// Sockets that opened together, as after a restart, must not all be checked together.
	ticker := time.NewTicker(1 + rand.N(pingInterval)) //nolint:gosec // It only spreads the load.
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-h.closing.Done():
			sayGoodbye(socket, websocket.CloseGoingAway, "the Hub is stopping")
			return
		case <-ticker.C:
			ticker.Reset(pingInterval)
		}
		if h.readmit(r, socket) != nil || socket.WriteControl(websocket.PingMessage, nil, time.Now().Add(writeTimeout)) != nil {
			return
		}
	}
}

func (h *Handler) readmit(r *http.Request, socket *websocket.Conn) error {
	_, err := h.gate.Watcher(r)
	if err != nil {
		sayGoodbye(socket, websocket.ClosePolicyViolation, string(domain.CodeOf(err)))
	}
	return err
}

func sayGoodbye(socket *websocket.Conn, code int, reason string) {
	// A courtesy: the socket closes whether or not it arrives.
	_ = socket.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, reason), time.Now().Add(time.Second))
}

// discardInput reads, as answering pings needs, until the client leaves or falls silent.
func discardInput(socket *websocket.Conn) {
	extend := func(string) error { return socket.SetReadDeadline(time.Now().Add(silenceTimeout)) }
	socket.SetReadLimit(readLimit)
	socket.SetPongHandler(extend)
	for err := extend(""); err == nil; {
		_, _, err = socket.NextReader()
	}
}
