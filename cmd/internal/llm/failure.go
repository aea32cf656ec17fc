package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"time"
)

const maxRefusalBytes = 64 << 10

// failure is a try that gave no reply.
type failure struct {
	reason string
	// isTemporary says that another try may do better, and after is when the provider wants that.
	isTemporary bool
	after       time.Duration
}

func (f *failure) Error() string { return f.reason }

func temporary(format string, values ...any) error {
	return &failure{reason: fmt.Sprintf(format, values...), isTemporary: true}
}

func permanent(format string, values ...any) error {
	return &failure{reason: fmt.Sprintf(format, values...)}
}

// providerError is an error as providers write one: a text, or an object with a message.
type providerError struct {
	Message string
	// Code is a status where the answer's own was a success.
	Code json.RawMessage
}

func (c providerError) failure() error {
	status, _ := strconv.Atoi(string(c.Code)) // Any other code says nothing.
	isRefusal := status >= http.StatusBadRequest && status < http.StatusInternalServerError
	return &failure{reason: c.Message, isTemporary: !isRefusal || status == http.StatusRequestTimeout || status == http.StatusTooManyRequests}
}

func (c *providerError) UnmarshalJSON(data []byte) error {
	var object struct {
		Message string
		Code    json.RawMessage
	}
	if json.Unmarshal(data, &c.Message) != nil {
		_ = json.Unmarshal(data, &object) // Any other shape is shown as it is.
		c.Message, c.Code = cmp.Or(object.Message, string(data)), object.Code
	}
	return nil
}

// refusalOf reads an answer whose status is no success.
func refusalOf(response *http.Response) error {
	var body struct{ Error, Message, Detail providerError }
	_ = json.NewDecoder(io.LimitReader(response.Body, maxRefusalBytes)).Decode(&body) // The status says enough.
	status := response.StatusCode
	refusal := &failure{reason: fmt.Sprint(status, " ", http.StatusText(status)), after: waitOf(response.Header)}
	if message := cmp.Or(body.Error.Message, body.Message.Message, body.Detail.Message); message != "" {
		refusal.reason += ": " + message
	}
	const groqAtCapacity = 498
	switch says := response.Header.Get("X-Should-Retry"); {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		refusal.reason = "it refused the key, with " + refusal.reason
	case says != "":
		refusal.isTemporary = says == "true"
	case status == http.StatusPaymentRequired:
		refusal.isTemporary = refusal.after > 0
	default:
		busy := []int{http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests, groqAtCapacity}
		refusal.isTemporary = status >= http.StatusInternalServerError || slices.Contains(busy, status)
	}
	return refusal
}

func waitOf(header http.Header) time.Duration {
	if wait, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); err == nil {
		return wait
	}
	if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil {
		return time.Duration(min(seconds, (24*time.Hour).Seconds()) * float64(time.Second))
	}
	if moment, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(moment)
	}
	return 0
}
