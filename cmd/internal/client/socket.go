package client

import (
	"context"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/sinaris/sinaris/domain/feed"
)

// silenceTimeout is several of the Hub's pings.
const silenceTimeout = time.Minute

// Follow hands each event after a seq to receive, until that fails, the connection is lost or ctx ends.
func Follow(ctx context.Context, c Client, after int64, receive func(feed.Event) error) error {
	request, err := c.prepare(ctx, Get("/ws?after="+strconv.FormatInt(after, 10), nil), nil, "")
	if err != nil {
		return err
	}
	socket, response, err := websocket.DefaultDialer.DialContext(ctx, "ws"+strings.TrimPrefix(request.URL.String(), "http"), request.Header)
	if response != nil {
		defer response.Body.Close()
	}
	if err != nil && response != nil {
		refusal, _ := io.ReadAll(response.Body) // The dialer has it in memory.
		_, err = open[struct{}](c, refusal)
		return err
	} else if err != nil {
		return c.unreachable(ctx, err)
	}
	defer socket.Close()
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()

	answerPing := socket.PingHandler()
	socket.SetPingHandler(func(data string) error {
		_ = socket.SetReadDeadline(time.Now().Add(silenceTimeout)) // A socket that is closed fails its next read.
		return answerPing(data)
	})
	for {
		var event feed.Event
		_ = socket.SetReadDeadline(time.Now().Add(silenceTimeout))
		if err := socket.ReadJSON(&event); err != nil {
			return c.unreachable(ctx, err)
		}
		if err := receive(event); err != nil {
			return err
		}
	}
}
