package webhook_test

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/webhook"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

const patience = time.Minute

func TestOnlyPublicOrAllowedAddressesAreTargets(t *testing.T) {
	t.Parallel()
	private := `127.0.0.1 127.8.8.8 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255
		::1 :: fe80::1 fe80::1%eth0 fd00::1 ::ffff:127.0.0.1 ::ffff:10.1.2.3 64:ff9b::a01:203 2002:a01:203::`
	for address := range strings.FieldsSeq(private) {
		require.ErrorIs(t, webhook.CheckTarget(netip.MustParseAddr(address), nil), webhook.ErrPrivateTarget, address)
	}
	allowed := []netip.Prefix{netip.MustParsePrefix("10.1.0.0/16")}
	for address := range strings.FieldsSeq("8.8.8.8 2606:4700::1 10.1.2.3 ::ffff:10.1.2.3") {
		require.NoError(t, webhook.CheckTarget(netip.MustParseAddr(address), allowed), address)
	}
	require.ErrorIs(t, webhook.CheckTarget(netip.MustParseAddr("10.2.0.1"), allowed), webhook.ErrPrivateTarget)
}

type received struct {
	header http.Header
	body   []byte
}

// receiver is a Hub that sends, and a loopback listener that answers with each status in turn, and then with 200.
type receiver struct {
	*World
	t        *testing.T
	url      string
	requests chan received
}

func newReceiver(t *testing.T, statuses ...int) receiver {
	t.Helper()
	t.Parallel()
	r, answers := receiver{World: New(t), t: t, requests: make(chan received, 100)}, make(chan int, len(statuses))
	for _, status := range statuses {
		answers <- status
	}
	close(answers)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		assert.NoError(t, err)
		r.requests <- received{request.Header, body}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(max(<-answers, http.StatusOK))
	}))
	t.Cleanup(server.Close)
	r.url = server.URL + "/secret-path"
	r.RunFeed()
	return r
}

// send runs one more Hub's sender, until it is stopped or the test ends.
func (r receiver) send(allowed ...string) (stop func()) {
	options := webhook.Options{Hub: &url.URL{Scheme: "https", Host: "hub.example.com"}, Log: slog.New(slog.DiscardHandler)}
	options.Allowed = domain.Map(allowed, netip.MustParsePrefix)
	ctx, cancel := context.WithCancel(r.t.Context())
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(r.t, r.Webhooks.Run(ctx, domain.Hub(), options)) })
	stop = func() {
		cancel()
		running.Wait()
	}
	r.t.Cleanup(stop)
	return stop
}

func (r receiver) add(request webhook.CreateRequest) (secret string) {
	r.t.Helper()
	request.URL = r.url
	result, err := r.Webhooks.Create(r.t.Context(), r.Person, request)
	require.NoError(r.t, err)
	return result.Secret
}

// await returns the log of W-1, once it has so many deliveries and none is pending.
func (r receiver) await(count int) (log []webhook.Delivery) {
	r.t.Helper()
	require.EventuallyWithT(r.t, func(t *assert.CollectT) {
		list, err := r.Webhooks.Deliveries(r.t.Context(), r.Person, "W-1", domain.Page{})
		require.NoError(t, err)
		require.Len(t, list.Items, count)
		for _, delivery := range list.Items {
			require.NotEqual(t, webhook.Pending, delivery.Status)
		}
		log = list.Items
	}, patience, 20*time.Millisecond)
	return log
}

func TestAnEventIsSignedAndTriedAgainUnderOneID(t *testing.T) {
	r := newReceiver(t, http.StatusFound)
	r.send("127.0.0.0/8")
	r.Task()
	verifier, err := standardwebhooks.NewWebhook(r.add(webhook.CreateRequest{Types: []string{"Task"}}))
	require.NoError(t, err)

	r.OtherWorkspace().Task()
	r.Agent("ann")
	r.Task()

	delivery := r.await(1)[0]
	assert.Equal(t, []any{webhook.Delivered, int32(2), "200 OK"}, []any{delivery.Status, delivery.Tries, delivery.Outcome})
	require.Len(t, r.requests, 2, "the redirect is not followed")
	first, second := <-r.requests, <-r.requests
	require.NoError(t, verifier.Verify(second.body, second.header))
	assert.Equal(t, first.header.Get("Webhook-Id"), second.header.Get("Webhook-Id"))
	var payload webhook.Payload
	require.NoError(t, json.Unmarshal(second.body, &payload))
	assert.Equal(t, feed.TaskCreated, payload.Type)
	assert.Equal(t, "https://hub.example.com/workspaces/"+r.Person.Workspace.ID.String()+"/tasks/T-2", payload.URL)
}

func TestTwoHubsSendEachEventOnce(t *testing.T) {
	r := newReceiver(t)
	r.add(webhook.CreateRequest{Types: []string{"task.created"}})
	r.send("127.0.0.0/8")
	r.send("127.0.0.0/8")

	for range 30 {
		r.Task()
	}

	r.await(30)
	assert.Len(t, r.requests, 30)
}

func TestLoopbackIsRefusedAtConnectTimeAndTheLogHidesThePath(t *testing.T) {
	r := newReceiver(t)
	r.send()
	r.url = strings.Replace(r.url, "127.0.0.1", "localhost", 1)
	r.add(webhook.CreateRequest{Types: []string{"task"}})

	r.Task()

	delivery := r.await(1)[0]
	assert.Equal(t, webhook.Failed, delivery.Status)
	assert.Contains(t, delivery.Outcome, "webhook_allow")
	assert.Empty(t, r.requests)
	seen, err := json.Marshal([]any{delivery, r.Events("")})
	require.NoError(t, err)
	assert.NotContains(t, string(seen), "secret-path")
}

func TestSlackGetsTextAsTextAndWhatFailedCanBeSentAgain(t *testing.T) {
	r := newReceiver(t, http.StatusGone)
	r.send("127.0.0.0/8")
	r.add(webhook.CreateRequest{Format: webhook.Slack, Types: []string{"task"}})
	r.Create(task.CreateRequest{Title: "<!channel> & co"})
	require.Equal(t, webhook.Failed, r.await(1)[0].Status)

	_, err := r.Webhooks.Retry(t.Context(), r.Person, "W-1")

	require.NoError(t, err)
	assert.Equal(t, webhook.Delivered, r.await(1)[0].Status)
	var message struct{ Text string }
	require.NoError(t, json.Unmarshal((<-r.requests).body, &message))
	assert.Contains(t, message.Text, "|project>: owner created T-1 &lt;!channel&gt; &amp; co")
	_, err = r.Webhooks.Test(t.Context(), r.Person, "W-1")
	require.NoError(t, err)
	assert.Equal(t, "webhook.tested", r.await(2)[0].Type)
}
