// Package client carries the calls of package ops to a Hub. Whatever goes wrong comes back as a coded error.
package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"syscall"
	"time"
	"unicode"

	"github.com/cenkalti/backoff/v7"
	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/version"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/handlers/ops"
	"github.com/sinaris/sinaris/handlers/wire"
)

const (
	defaultTimeout = time.Minute
	tries          = 4
	firstBackoff   = 100 * time.Millisecond
)

// Client is who calls, and where. It is an [ops.Caller].
type Client struct {
	// Server is the Hub's address, with no path.
	Server string
	Token  string
	// Session and Host are sent as their headers, if set.
	Session, Host string
	// Workspace is needed by the operations that belong to one.
	Workspace uuid.UUID
	// Watch, if set, wraps a request's body each time that it is sent.
	Watch func(body io.Reader, size int64) io.Reader
}

// Do makes a request. If the answer is lost, it asks again under the same idempotency key, so a write happens once.
func (c Client) Do(ctx context.Context, request ops.Request, data any) error {
	var body bytes.Buffer
	if request.Body != nil {
		encoder := json.NewEncoder(&body)
		encoder.SetEscapeHTML(false) // Six bytes for each < would take a document past the limit of a request.
		if err := encoder.Encode(request.Body); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(request.Timeout, defaultTimeout))
	defer cancel()

	response, err := c.exchange(ctx, request, body.Bytes())
	if err != nil {
		return err
	}
	return c.decode(response, data)
}

// decode reads the data of an envelope, or returns its refusal.
func (c Client) decode(response []byte, data any) error {
	var answer struct {
		wire.Success[any]
		Error *domain.Error `json:"error"`
	}
	answer.Data = data
	switch {
	case json.Unmarshal(response, &answer) != nil, !answer.OK && answer.Error == nil:
		return c.noHub()
	case answer.Error != nil:
		return answer.Error
	}
	return nil
}

func (c Client) noHub() error {
	return domain.Errorf(domain.HubUnreachable, "what answers at %s is not a Sinaris Hub", c.Server).Next("check the server's address")
}

// errTryLater stands for an answer whose status says that the Hub, or a proxy before it, is briefly out of order.
var errTryLater = errors.New("it is not available")

// exchange returns the body of the last answer, even one that says to try later.
func (c Client) exchange(ctx context.Context, request ops.Request, body []byte) ([]byte, error) {
	key, isFirstTry := rand.Text(), true
	try := func() ([]byte, error) {
		defer func() { isFirstTry = false }()
		outgoing, err := c.prepare(ctx, request, body, key)
		if err != nil {
			return nil, backoff.Permanent(err)
		}
		response, status, err := send(outgoing)
		switch {
		// A refusal at the first try means that nothing is there. At a later one, the Hub may be restarting.
		case isFirstTry && errors.Is(err, syscall.ECONNREFUSED):
			return nil, backoff.Permanent(c.unreachable(ctx, err))
		case err == nil && isTemporary(status):
			return response, errTryLater
		}
		return response, err
	}
	schedule := &backoff.ExponentialBackOff{InitialInterval: firstBackoff, Multiplier: 4, MaxInterval: defaultTimeout}
	response, err := backoff.Retry(ctx, try, backoff.WithBackOff(schedule), backoff.WithMaxTries(tries), backoff.WithMaxElapsedTime(0))

	switch failure := backoff.AsRetryError(err); {
	case err == nil, errors.Is(err, errTryLater) && ctx.Err() == nil:
		return response, nil
	case errors.Is(err, backoff.ErrPermanent):
		return nil, failure.LastErr
	default:
		return nil, c.unreachable(ctx, failure.LastErr)
	}
}

func (c Client) prepare(ctx context.Context, request ops.Request, body []byte, key string) (*http.Request, error) {
	address := c.Server + request.PathIn(c.Workspace.String())
	if query := encodeQuery(request.Query); query != "" {
		address += "?" + query
	}
	var content io.Reader = bytes.NewReader(body)
	if c.Watch != nil {
		content = c.Watch(content, int64(len(body)))
	}
	outgoing, err := http.NewRequestWithContext(ctx, request.Method(), address, content)
	if err != nil {
		return nil, err
	}
	outgoing.ContentLength = int64(len(body))

	headers := map[string]string{"Authorization": "Bearer " + c.Token, wire.SessionHeader: c.Session, wire.HostHeader: c.Host, wire.VersionHeader: version.Public}
	if request.Method() != http.MethodGet {
		headers["Content-Type"], headers[wire.IdempotencyHeader] = "application/json", key
	}
	for name, value := range headers {
		if strings.ContainsFunc(value, unicode.IsControl) {
			return nil, domain.Errorf(domain.Usage, "the value for %s holds a control character", name).Next("check the token and the session")
		}
		if value != "" {
			outgoing.Header.Set(name, value)
		}
	}
	return outgoing, nil
}

// send follows no redirect, so the token goes to the named server alone.
func send(request *http.Request) (body []byte, status int, err error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, 0, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	return body, response.StatusCode, err
}

func isTemporary(status int) bool {
	return status == http.StatusBadGateway || status == http.StatusServiceUnavailable || status == http.StatusGatewayTimeout
}

func (c Client) unreachable(ctx context.Context, cause error) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return domain.Errorf(domain.Timeout, "the Hub at %s did not answer in time", c.Server).
			Next("check whether the command took effect before you repeat it")
	}
	return domain.Errorf(domain.HubUnreachable, "the Hub at %s cannot be reached: %s", c.Server, cause).
		Next("check the address, or start a local Hub with `sinaris hub --detach`")
}
