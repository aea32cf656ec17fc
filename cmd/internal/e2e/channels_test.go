package e2e_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/domaintest"
)

// losingReplies passes requests on, and drops the connection in place of every fifth answer.
func losingReplies(t *testing.T, hub string) (address string, lost *atomic.Int64) {
	t.Helper()
	target, err := url.Parse(hub)
	require.NoError(t, err)
	proxy, calls, lost := httputil.NewSingleHostReverseProxy(target), &atomic.Int64{}, &atomic.Int64{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if calls.Add(1)%5 != 0 {
			proxy.ServeHTTP(w, r)
			return
		}
		proxy.ServeHTTP(httptest.NewRecorder(), r)
		lost.Add(1)
		panic(http.ErrAbortHandler)
	}))
	t.Cleanup(server.Close)
	return server.URL, lost
}

// writeEachTwice numbers its entries. Each call retries under its idempotency key, and the second repeats the first by the entry's id alone.
func writeEachTwice(ctx context.Context, c client.Client, path string, entries int) (err error) {
	for i := 0; i < entries && err == nil; i++ {
		entry := postRequest(path, channel.AppendRequest{ID: domain.NewID().String(), Body: fmt.Sprint(c.Session, " ", i)})
		for done := 0; done < 2 && err == nil; done++ {
			if _, err = callAPI[struct{}](ctx, c, entry); domain.CodeOf(err) == domain.HubUnreachable {
				done, err = done-1, nil
			}
		}
	}
	return err
}

func TestThirtyTwoWritersLeaveNoGapAndNoRepeatAndAFollowerSeesItAll(t *testing.T) {
	const writers, each, path = 32, 15, "/channels/gh:owner%2Frepo%2312/entries"
	p, _ := startGitProject(t, writers)
	lossy, lost := losingReplies(t, p.hub.URL)
	reader, writing := p.api(""), atomic.Int64{}
	writing.Store(writers)

	var followed []channel.Entry
	follow := func() error {
		for token, isLast := "", false; !isLast; {
			isLast = writing.Load() == 0
			changes, err := callAPI[channel.Changes](t.Context(), reader, getRequest("/changes", channel.ChangesRequest{Since: token}))
			if err != nil {
				return err
			}
			for token = changes.Token; len(changes.Items) > 0 && int64(len(followed)) < changes.Items[0].LastSeq; {
				page, err := callAPI[domain.List[channel.Entry]](t.Context(), reader, getRequest(path, channel.Filter{After: int64(len(followed))}))
				if followed = append(followed, page.Items...); err != nil {
					return err
				}
			}
		}
		return nil
	}

	for _, err := range domaintest.AtOnce(writers+1, func(i int) error {
		if i == writers {
			return follow()
		}
		defer writing.Add(-1)
		c := p.api(fmt.Sprint("agent-", i))
		c.Server = lossy
		return writeEachTwice(t.Context(), c, path, each)
	}) {
		require.NoError(t, err)
	}

	require.Len(t, followed, 1+writers*each)
	assert.Positive(t, lost.Load())
	next := map[string]int{}
	for i, entry := range followed[1:] {
		require.EqualValues(t, i+2, entry.Seq)
		require.Equal(t, fmt.Sprint(entry.Author.Name, " ", next[entry.Author.Name]), entry.Body)
		next[entry.Author.Name]++
	}
	assert.EqualValues(t, len(followed), run[channel.Detail](p.shell, "channel", "show", "gh:owner/repo#12").Channel.LastSeq)
}
