package handlers_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/task"
)

// dial opens the workspace's socket, and returns it with the handshake's status. It is nil if that was refused.
func (c caller) dial(after string) (*websocket.Conn, int) {
	t := c.hub.t
	t.Helper()
	dialer := websocket.Dialer{Jar: c.client.Jar}
	address := "ws" + strings.TrimPrefix(c.hub.url, "http") + c.hub.api + "/ws?after=" + after
	socket, response, err := dialer.DialContext(t.Context(), address, c.header)
	require.NotNil(t, response, err)
	defer response.Body.Close()
	if err == nil {
		require.NoError(t, socket.SetReadDeadline(time.Now().Add(3*time.Minute)))
		t.Cleanup(func() { _ = socket.Close() })
	}
	return socket, response.StatusCode
}

func next(t *testing.T, socket *websocket.Conn) feed.Event {
	t.Helper()
	var event feed.Event
	require.NoError(t, socket.ReadJSON(&event))
	return event
}

func TestASocketSendsItsOwnWorkspacesEventsFromItsCursor(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	other := h.OtherWorkspace()
	h.Create(task.CreateRequest{Title: "seen before"})
	h.Create(task.CreateRequest{Title: "missed"})

	socket, _ := h.owner().dial("2")
	other.Create(task.CreateRequest{Title: "elsewhere"})
	h.Create(task.CreateRequest{Title: "live"})

	assert.Equal(t, "missed", *next(t, socket).TaskTitle)
	live := next(t, socket)
	assert.Equal(t, "live", *live.TaskTitle)
	assert.EqualValues(t, 4, live.Seq)

	h.close()
	_, _, err := socket.ReadMessage()
	assert.True(t, websocket.IsCloseError(err, websocket.CloseGoingAway), err)
}

func TestASocketNeedsCredentialsAndTheHubsOwnOrigin(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	browser := h.browser(h.Person)

	for want, c := range map[int]caller{
		http.StatusUnauthorized:       h.anonymous(),
		http.StatusForbidden:          browser.with("Origin", "http://127.0.0.1:1"),
		http.StatusSwitchingProtocols: browser.with("Origin", h.url),
	} {
		_, status := c.dial("0")
		assert.Equal(t, want, status)
	}
	for _, cursor := range []string{"-1", "2", "x"} {
		_, status := browser.dial(cursor)
		assert.Equal(t, http.StatusUnprocessableEntity, status, cursor)
	}
}

func TestListeningKeepsNoLeaseAlive(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	id := h.Task()
	h.Claim(h.Agent("hung"), id)
	h.Advance(time.Hour)

	_, status := h.owner().with("Sinaris-Session", "hung").dial("0")

	require.Equal(t, http.StatusSwitchingProtocols, status)
	assert.True(t, h.Show(id).Task.Ready)
}

func TestAtAHundredThousandEventsPagesStayBoundedAndAStalledSocketBlocksNoOne(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	const events = 100_000
	_, status := h.owner().dial("0") // It never reads.
	require.Equal(t, http.StatusSwitchingProtocols, status)

	dbtest.AddEvents(t, h.Pool, h.Person.Workspace.ID, events)
	lively, _ := h.owner().dial("99000")
	h.Task()

	for seq := int64(99_001); seq <= events+2; seq++ {
		require.Equal(t, seq, next(t, lively).Seq)
	}
	page := h.browser(h.Person).do("GET", h.pages+"/activity", "").body
	assert.Equal(t, 100, strings.Count(page, `id="event-`))
	assert.Contains(t, page, `id="event-100002"`)
	assert.Equal(t, 50, strings.Count(h.owner().do("GET", h.api+"/events", "").body, `"seq"`))
}
