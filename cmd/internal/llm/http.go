package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tmaxmax/go-sse"
)

const (
	// silenceTimeout leaves time for a model to load, or to think.
	silenceTimeout = 5 * time.Minute
	maxAnswerBytes = 64 << 20
	maxEventBytes  = 4 << 20
)

// call is one POST of JSON, to a path under the base URL.
type call struct {
	path   string
	header map[string]string
	body   any
}

func bearer(p Provider) map[string]string {
	if p.key == "" {
		return nil
	}
	return map[string]string{"Authorization": "Bearer " + p.key}
}

// post hands each value of the answer to take: its events if it is a stream of those, and otherwise its JSON values, which may be one.
func post[T any](ctx context.Context, p Provider, c call, take func(T) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(silenceTimeout, func() { cancel(errors.New("it has gone silent")) })
	defer silence.Stop()
	response, err := send(ctx, p, c)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return refusalOf(response)
	}
	values := jsonValues
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		values = eventValues
	}
	for data, err := range values(io.LimitReader(response.Body, maxAnswerBytes)) {
		silence.Reset(silenceTimeout)
		var value T
		if err == nil {
			err = json.Unmarshal(data, &value)
		}
		if err != nil {
			return temporary("its answer cannot be read: %s", err)
		}
		if err := take(value); err != nil {
			return err
		}
	}
	return nil
}

// send follows no redirect, so that the key goes to the base URL alone.
func send(ctx context.Context, p Provider, c call) (*http.Response, error) {
	body, err := json.Marshal(c.body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.BaseURL+c.path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	for name, value := range c.header {
		request.Header.Set(name, value)
	}
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if failed, isFailed := errors.AsType[*url.Error](err); isFailed {
		// What cannot be dialled at all will not be there in a second.
		dial, isOfNetwork := errors.AsType[*net.OpError](err)
		return nil, &failure{reason: "it cannot be reached: " + failed.Err.Error(), isTemporary: ctx.Err() == nil && (!isOfNetwork || dial.Op != "dial")}
	}
	return response, err
}

func eventValues(body io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		// Some servers leave out the blank line after their last event.
		for event, err := range sse.Read(io.MultiReader(body, strings.NewReader("\n\n")), &sse.ReadConfig{MaxEventSize: maxEventBytes}) {
			if event.Data == "[DONE]" || ((event.Data != "" || err != nil) && !yield([]byte(event.Data), err)) {
				return
			}
		}
	}
}

func jsonValues(body io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for decoder := json.NewDecoder(body); ; {
			var value json.RawMessage
			if err := decoder.Decode(&value); errors.Is(err, io.EOF) || !yield(value, err) {
				return
			}
		}
	}
}
