package client

import (
	"context"
	"io"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v7"
	"github.com/gorilla/websocket"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/handlers/ops"
)

// silenceTimeout is several of the Hub's pings.
const silenceTimeout = time.Minute

const reconnectPause = time.Second

// Follow hands each event after a seq to receive, until that fails or ctx ends. While the Hub is unreachable it connects again,
// and misses nothing. It calls onLost once for each such spell.
func (c Connection) Follow(ctx context.Context, after int64, receive func(feed.Event) error, onLost func()) error {
	isLost := false
	connect := func() (struct{}, error) {
		err := c.Use(ctx, func(client Client) error {
			return client.follow(ctx, after, func(event feed.Event) error {
				after, isLost = event.Seq, false
				return receive(event)
			})
		})
		if domain.CodeOf(err) != domain.HubUnreachable {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}
	notify := func(error, time.Duration) {
		if !isLost {
			onLost()
		}
		isLost = true
	}
	pause := backoff.NewConstantBackOff(reconnectPause)
	_, err := backoff.Retry(ctx, connect, backoff.WithBackOff(pause), backoff.WithNotify(notify), backoff.WithMaxElapsedTime(0))
	if failure := backoff.AsRetryError(err); failure != nil {
		return failure.LastErr
	}
	return err
}

// follow is [Connection.Follow] for one socket.
func (c Client) follow(ctx context.Context, after int64, receive func(feed.Event) error) error {
	request, err := c.prepare(ctx, ops.Request{Spec: ops.Feed, Query: ops.FeedQuery{After: after}}, nil, "")
	if err != nil {
		return err
	}
	socket, response, err := websocket.DefaultDialer.DialContext(ctx, "ws"+strings.TrimPrefix(request.URL.String(), "http"), request.Header)
	if response != nil {
		defer response.Body.Close()
	}
	if err != nil && response != nil {
		refusal, _ := io.ReadAll(response.Body) // The dialer has it in memory.
		return c.decode(refusal, nil)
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
