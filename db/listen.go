package db

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const reconnectDelay = 500 * time.Millisecond

// Listener receives the notifications of one Postgres channel.
// Those sent while it is disconnected are lost, so they can only be hints.
type Listener struct {
	Channel string
	// Connected is called each time listening begins, so that the caller can catch up.
	Connected func()
	// Notified is called with each payload.
	Notified func(payload string)
}

// Run listens on a connection of its own until ctx ends, and reconnects when that is lost.
func (l Listener) Run(ctx context.Context, pool *pgxpool.Pool, log *slog.Logger) {
	for {
		err := l.listen(ctx, pool)
		select {
		case <-ctx.Done():
			return
		case <-time.After(reconnectDelay):
			log.WarnContext(ctx, "listening again", "channel", l.Channel, "cause", err)
		}
	}
}

func (l Listener) listen(ctx context.Context, pool *pgxpool.Pool) error {
	conn, err := pgx.ConnectConfig(ctx, pool.Config().ConnConfig)
	if err != nil {
		return fmt.Errorf("connect: %w", err)
	}
	defer conn.Close(context.WithoutCancel(ctx))

	if _, err := conn.Exec(ctx, "listen "+pgx.Identifier{l.Channel}.Sanitize()); err != nil {
		return fmt.Errorf("listen: %w", err)
	}
	l.Connected()
	for {
		notification, err := conn.WaitForNotification(ctx)
		if err != nil {
			return fmt.Errorf("wait: %w", err)
		}
		l.Notified(notification.Payload)
	}
}
