// Package client calls a Hub's JSON API. Whatever goes wrong comes back as a coded error.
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
	"net/url"
	"strings"
	"syscall"
	"time"
	"unicode"

	"github.com/sinaris/sinaris/cmd/internal/version"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/handlers/wire"
)

const (
	defaultTimeout = time.Minute
	tries          = 4
	firstBackoff   = 100 * time.Millisecond
)

// Client is who calls, and where.
type Client struct {
	// Server is the Hub's address, with no path.
	Server string
	Token  string
	// Session and Host are sent as their headers, if set.
	Session, Host string
	// Root is put before each request's path.
	Root string
}

// Request is one call.
type Request struct {
	Method, Path string
	// Query is a struct with query tags, and Body is sent as JSON. Either may be nil.
	Query, Body any
	// Timeout covers all tries. It is a minute by default.
	Timeout time.Duration
	// Watch, if set, wraps the body each time that it is sent.
	Watch func(body io.Reader, size int64) io.Reader
}

// Get returns a request that reads path.
func Get(path string, query any) Request {
	return Request{Method: http.MethodGet, Path: path, Query: query}
}

// Post returns a request that sends body to path.
func Post(path string, body any) Request {
	return Request{Method: http.MethodPost, Path: path, Body: body}
}

// Call makes a request and returns its data. If the answer is lost, it asks again under the same
// idempotency key, so a write happens once.
func Call[T any](ctx context.Context, c Client, request Request) (data T, err error) {
	var body bytes.Buffer
	if request.Body != nil {
		encoder := json.NewEncoder(&body)
		encoder.SetEscapeHTML(false) // Six bytes for each < would take a document past the limit of a request.
		if err := encoder.Encode(request.Body); err != nil {
			return data, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(request.Timeout, defaultTimeout))
	defer cancel()

	response, err := c.exchange(ctx, request, body.Bytes())
	if err != nil {
		return data, err
	}
	return open[T](c, response)
}

// open returns what is in an envelope.
func open[T any](c Client, response []byte) (T, error) {
	var answer struct {
		wire.Success[T]
		Error *domain.Error `json:"error"`
	}
	switch {
	case json.Unmarshal(response, &answer) != nil, !answer.OK && answer.Error == nil:
		return answer.Data, c.noHub()
	case answer.Error != nil:
		return answer.Data, answer.Error
	}
	return answer.Data, nil
}

func (c Client) noHub() error {
	return domain.Errorf(domain.HubUnreachable, "what answers at %s is not a Sinaris Hub", c.Server).Next("check the server's address")
}

func (c Client) exchange(ctx context.Context, request Request, body []byte) ([]byte, error) {
	key := rand.Text()
	for try := 0; ; try++ {
		outgoing, err := c.prepare(ctx, request, body, key)
		if err != nil {
			return nil, err
		}
		response, status, err := send(outgoing)
		isLast := try == tries-1
		switch {
		case err == nil && (isLast || !isPassing(status)):
			return response, nil
		// A refusal at the first try means that nothing is there. At a later one, the Hub may be restarting.
		case err != nil && (isLast || ctx.Err() != nil || (try == 0 && errors.Is(err, syscall.ECONNREFUSED))):
			return nil, c.unreachable(ctx, err)
		}
		time.Sleep(firstBackoff << (2 * try))
	}
}

func (c Client) prepare(ctx context.Context, request Request, body []byte, key string) (*http.Request, error) {
	address := c.Server + c.Root + request.Path
	if query := encodeQuery(request.Query); query != "" {
		address += "?" + query
	}
	var content io.Reader = bytes.NewReader(body)
	if request.Watch != nil {
		content = request.Watch(content, int64(len(body)))
	}
	outgoing, err := http.NewRequestWithContext(ctx, request.Method, address, content)
	if err != nil {
		return nil, err
	}
	outgoing.ContentLength = int64(len(body))

	headers := map[string]string{"Authorization": "Bearer " + c.Token, wire.SessionHeader: c.Session, wire.HostHeader: c.Host, wire.VersionHeader: version.Public}
	if request.Method != http.MethodGet {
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

func isPassing(status int) bool {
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

// Segment makes text safe as one segment of a path.
func Segment(text string) string {
	return "/" + url.PathEscape(text)
}
