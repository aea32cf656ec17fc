package mcp

import (
	"context"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// progressInterval is well within the minute of silence after which the least patient host gives a call up.
const progressInterval = 5 * time.Second

// progress tells a host that a call is alive: at each step, and at an interval while a step lasts.
type progress struct {
	steps   chan string
	stop    func()
	stopped <-chan struct{}
}

func startProgress(ctx context.Context, session *sdk.ServerSession, token any) progress {
	ctx, cancel := context.WithCancel(ctx)
	var sending sync.WaitGroup
	p := progress{steps: make(chan string), stopped: ctx.Done(), stop: func() {
		cancel()
		sending.Wait()
	}}
	sending.Go(func() {
		notice := sdk.ProgressNotificationParams{ProgressToken: token}
		for {
			select {
			case <-ctx.Done():
				return
			case notice.Message = <-p.steps:
			case <-time.After(progressInterval):
			}
			notice.Progress++
			_ = session.NotifyProgress(context.WithoutCancel(ctx), new(notice)) // A host that has gone is found out by the call's end.
		}
	})
	return p
}

func (p progress) show(step string) {
	select {
	case p.steps <- step:
	case <-p.stopped:
	}
}
