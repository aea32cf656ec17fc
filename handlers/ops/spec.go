package ops

import (
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/sinaris/sinaris/handlers/wire"
)

// Spec is all that an operation declares but its types.
type Spec struct {
	// ID is NOUN.VERB. OpenAPI groups operations by the noun.
	ID string
	// Route is "METHOD /path". The path is below [wire.WorkspacePath], unless it starts with /api or IsTopLevel is set.
	Route      string
	IsTopLevel bool
	Summary    string

	// Timeout is how long a client waits, over all its tries. It is a minute by default.
	Timeout time.Duration
	// MaxBodyBytes and BodyTimeout replace the Hub's usual limits on a request's body.
	MaxBodyBytes int64
	BodyTimeout  time.Duration
	// SkipsValidation leaves it to the service to check the body.
	SkipsValidation bool
	// Waits says that the Hub may hold the call for long, and so checks the caller's access again before it answers.
	Waits bool
}

// Method returns the HTTP method.
func (s Spec) Method() string {
	method, _, _ := strings.Cut(s.Route, " ")
	return method
}

// Path returns the whole path, with its placeholders.
func (s Spec) Path() string {
	if s.IsInWorkspace() {
		return wire.WorkspacePath + s.ownPath()
	}
	return s.ownPath()
}

// IsInWorkspace reports whether a call names a workspace.
func (s Spec) IsInWorkspace() bool {
	return !s.IsTopLevel && !strings.HasPrefix(s.ownPath(), "/api/")
}

func (s Spec) ownPath() string {
	_, path, _ := strings.Cut(s.Route, " ")
	return path
}

// Request is one call of an operation.
type Request struct {
	Spec
	// Arguments fill the placeholders of the route, in order.
	Arguments []string
	// Query is a struct with query tags, and Body is sent as JSON. Either may be nil.
	Query, Body any
}

// PathIn returns the request's path in a workspace. Each argument is escaped, so it stays one segment whatever it holds.
func (r Request) PathIn(workspace string) string {
	arguments := r.Arguments
	if r.IsInWorkspace() {
		arguments = append([]string{workspace}, arguments...)
	}
	segments := strings.Split(r.Path(), "/")
	for i, segment := range segments {
		if strings.HasPrefix(segment, "{") {
			segments[i], arguments = url.PathEscape(arguments[0]), arguments[1:]
		}
	}
	return strings.Join(segments, "/")
}

// Caller sends requests to a Hub.
type Caller interface {
	// Do decodes the data of the answer into what data points to. A refusal comes back as a [*domain.Error].
	Do(ctx context.Context, request Request, data any) error
}

func call[Out any](ctx context.Context, hub Caller, request Request) (Out, error) {
	var data Out
	err := hub.Do(ctx, request, &data)
	return data, err
}
