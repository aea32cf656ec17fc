package client_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/handlers/ops"
	"github.com/sinaris/sinaris/handlers/wire"
)

// serve returns a client of a server that answers with some statuses and bodies in turn, and the requests that it has had.
func serve(t *testing.T, answers ...answer) (client.Client, func() []*http.Request) {
	t.Helper()
	var mutex sync.Mutex
	var requests []*http.Request
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		next := answers[min(len(requests), len(answers)-1)]
		requests = append(requests, r)
		if next == lost {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(next.status)
		_, _ = io.WriteString(w, next.body)
	}))
	t.Cleanup(server.Close)
	return client.Client{Server: server.URL}, func() []*http.Request {
		mutex.Lock()
		defer mutex.Unlock()
		return requests
	}
}

type answer struct {
	status int
	body   string
}

var (
	lost        = answer{}
	done        = answer{http.StatusOK, `{"ok": true, "data": {"task": {"id": "T-7"}}}`}
	unavailable = answer{http.StatusServiceUnavailable, `{"ok": false, "error": {"code": "hub_unreachable", "message": "no database"}}`}
)

func TestAWriteIsTriedAgainUnderOneKey(t *testing.T) {
	t.Parallel()
	c, requests := serve(t, lost, unavailable, done)

	result, err := ops.TaskCancel.Call(t.Context(), c, "T-7")

	require.NoError(t, err)
	assert.Equal(t, domain.TaskID(7), result.Task.ID)
	keys := domain.Map(requests(), func(r *http.Request) string { return r.Header.Get(wire.IdempotencyHeader) })
	require.NotEmpty(t, keys[0])
	assert.Equal(t, slices.Repeat(keys[:1], 3), keys)
}

func TestTheLastTryGivesTheHubsOwnWords(t *testing.T) {
	t.Parallel()
	c, requests := serve(t, unavailable)

	_, err := ops.TaskCancel.Call(t.Context(), c, "T-7")

	require.EqualError(t, err, "no database")
	assert.Len(t, requests(), 4)
}

func TestARefusalAndWhatIsNoHubAreNotTriedAgain(t *testing.T) {
	t.Parallel()
	for code, given := range map[domain.Code]answer{
		domain.NotOwner:       {http.StatusConflict, `{"ok": false, "error": {"code": "not_owner"}}`},
		domain.HubUnreachable: {http.StatusOK, `<html>`},
	} {
		c, requests := serve(t, given)
		_, err := ops.TaskCancel.Call(t.Context(), c, "T-7")
		assert.Equal(t, code, domain.CodeOf(err))
		assert.Len(t, requests(), 1)
	}
}

func TestAnArgumentStaysOneSegmentAndAZeroWithADefaultIsSent(t *testing.T) {
	t.Parallel()
	c, requests := serve(t, done)

	_, err := ops.EntryWait.Call(t.Context(), c, "gh:a/b#1?{x}", channel.WaitRequest{After: 0})

	require.NoError(t, err)
	assert.Equal(t, "/api/workspaces/"+uuid.Nil.String()+"/channels/gh:a%2Fb%231%3F%7Bx%7D/wait?after=0", requests()[0].RequestURI)
}

func TestActingAsASessionAlwaysAsksForAnAgentsToken(t *testing.T) {
	t.Parallel()
	var asAgent []bool
	person := client.Connection{Dial: func(_ context.Context, isAgent bool) (client.Client, error) {
		asAgent = append(asAgent, isAgent)
		return client.Client{}, nil
	}}
	session := person.As(uuid.New())

	for _, connection := range []client.Connection{person, session, session.WithoutSession(), session.In("other")} {
		_, err := connection.Open(t.Context())
		require.NoError(t, err)
	}

	assert.Equal(t, []bool{false, true, true, true}, asAgent)
}
