package client

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/handlers/ops"
)

// AwaitReply returns someone else's next message in a channel. The Hub holds one call only so long, so it calls until the timeout has passed.
func AwaitReply(ctx context.Context, hub ops.Caller, channelRef string, request channel.WaitRequest, timeout time.Duration) (channel.Entry, error) {
	deadline := time.Now().Add(timeout)
	for {
		request.MS = min(time.Until(deadline), channel.LongestWait).Milliseconds()
		result, err := ops.EntryWait.Call(ctx, hub, channelRef, request)
		if err != nil {
			return channel.Entry{}, err
		}
		if result.Entry != nil {
			return *result.Entry, nil
		}
		if time.Until(deadline) < time.Millisecond {
			return channel.Entry{}, domain.Errorf(domain.Timeout, "no one has replied within %s", timeout).
				Next("wait again with --after %d, or do other work and see `sinaris unread` later", result.After)
		}
		request.After = result.After
	}
}

// ChannelChanges returns every channel that has moved since a token, each once and as it stood last.
func ChannelChanges(ctx context.Context, hub ops.Caller, since string) (channel.Changes, error) {
	all := channel.Changes{Items: []channel.Moved{}, Token: since, More: true}
	for all.More {
		next, err := ops.ChannelChanges.Call(ctx, hub, channel.ChangesRequest{Since: all.Token})
		if err != nil {
			return channel.Changes{}, err
		}
		all.Items = append(all.Items, next.Items...)
		all.Token, all.More = next.Token, next.More
	}
	slices.SortFunc(all.Items, func(a, b channel.Moved) int {
		return cmp.Or(slices.Compare(a.ID[:], b.ID[:]), cmp.Compare(b.LastSeq, a.LastSeq))
	})
	all.Items = slices.CompactFunc(all.Items, func(a, b channel.Moved) bool { return a.ID == b.ID })
	return all, nil
}
