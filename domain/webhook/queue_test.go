package webhook_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/webhook"
)

const loopback = "127.0.0.0/8"

func (r receiver) log() []webhook.Delivery {
	r.t.Helper()
	list, err := r.Webhooks.Deliveries(r.t.Context(), r.Person, "W-1", domain.Page{})
	require.NoError(r.t, err)
	return list.Items
}

// awaitTries returns the only delivery of W-1, once it has been tried so often.
func (r receiver) awaitTries(tries int32) webhook.Delivery {
	r.t.Helper()
	require.Eventually(r.t, func() bool {
		log := r.log()
		return len(log) == 1 && log[0].Tries >= tries
	}, patience, 20*time.Millisecond)
	return r.log()[0]
}

// addSilent adds a webhook whose server answers its first requests with 503, and no later one at all. The channel tells of each of those.
func (r receiver) addSilent(refusals int, types ...string) <-chan struct{} {
	r.t.Helper()
	refuse, hanging := make(chan struct{}, refusals), make(chan struct{}, 100)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, _ = io.Copy(io.Discard, request.Body) // Until it is read, the server does not see the sender leave.
		select {
		case refuse <- struct{}{}:
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			hanging <- struct{}{}
			select {
			case <-request.Context().Done():
			case <-r.t.Context().Done():
			}
		}
	}))
	r.t.Cleanup(server.Close)
	r.url = server.URL
	r.add(webhook.CreateRequest{Types: types})
	return hanging
}

func (r receiver) exec(statement string, args ...any) {
	r.t.Helper()
	_, err := r.Pool.Exec(r.t.Context(), statement, args...)
	require.NoError(r.t, err)
}

func TestADeliveryFailsAtItsTenthTryAndRetryGivesItMore(t *testing.T) {
	r := newReceiver(t, slices.Repeat([]int{http.StatusServiceUnavailable}, 4)...)
	r.add(webhook.CreateRequest{Types: []string{"task"}})
	r.Task()
	stop := r.send(loopback)
	r.awaitTries(1)
	stop()
	r.exec("update deliveries set tries = 8, failures = 8")
	r.send(loopback)

	assert.Equal(t, webhook.Pending, r.awaitTries(9).Status)
	var wait time.Duration
	require.NoError(t, r.Pool.QueryRow(t.Context(), "select due_at - updated_at from deliveries").Scan(&wait))
	assert.InEpsilon(t, 9*9*9*9, wait.Seconds(), 0.11)
	r.Advance(wait)
	assert.Equal(t, webhook.Failed, r.awaitTries(10).Status)

	_, err := r.Webhooks.Retry(t.Context(), r.Person, "W-1")
	require.NoError(t, err)
	assert.Equal(t, webhook.Delivered, r.await(1)[0].Status)
}

func TestATryThatIsNotRecordedIsMadeAgainWhenItsHoldEnds(t *testing.T) {
	r := newReceiver(t)
	hanging := r.addSilent(0, "task")
	r.Task()
	stop := r.send(loopback)
	<-hanging
	r.exec("update webhooks set url = $1", r.url)

	r.Advance(time.Minute)

	assert.Equal(t, webhook.Delivered, r.await(1)[0].Status)
	stop()
	assert.Equal(t, webhook.Delivered, r.log()[0].Status)
}

func TestAHubThatStopsDuringATryLeavesItDueAndUncounted(t *testing.T) {
	r := newReceiver(t)
	hanging := r.addSilent(0, "task")
	r.Task()
	stop := r.send(loopback)
	<-hanging

	stop()

	var isDue bool
	require.NoError(t, r.Pool.QueryRow(t.Context(), "select due_at <= now() from deliveries").Scan(&isDue))
	assert.True(t, isDue)
	assert.Zero(t, r.log()[0].Tries)
}

func TestAFailingWebhookGetsOneTryAtATimeAndHoldsUpNoOther(t *testing.T) {
	r := newReceiver(t)
	hanging := r.addSilent(1, "task")
	r.add(webhook.CreateRequest{Types: []string{"session"}})
	r.send(loopback)
	r.Task()
	r.awaitTries(1)

	for range 20 {
		r.Task()
	}
	r.Agent("ann")

	<-r.requests
	<-hanging
	assert.Empty(t, hanging)
}
