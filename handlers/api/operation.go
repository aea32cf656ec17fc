package api

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/handlers/gate"
	"github.com/sinaris/sinaris/handlers/wire"
)

const maxKeyLength = 200

type callKey struct{}

type call struct {
	actor domain.Actor
	key   string
	// scope is what makes two requests with equal input different.
	scope string
	// readmit checks the caller's access anew.
	readmit func() error
}

type output[T any] struct {
	Body wire.Success[T]
}

// operation describes a route, given as "METHOD /path". A path that does not start with /api is under a workspace.
func operation(id, route, summary string) huma.Operation {
	method, path, _ := strings.Cut(route, " ")
	noun, _, _ := strings.Cut(id, ".")
	op := huma.Operation{
		OperationID: id, Method: method, Path: path, Summary: summary, Tags: []string{noun},
		DefaultStatus: http.StatusOK, MaxBodyBytes: domain.MaxRequestBytes,
	}
	if !strings.HasPrefix(path, "/api/") {
		op.Path = WorkspacePath + path
		op.Parameters = []*huma.Param{
			parameter("path", gate.WorkspaceParam, "The workspace's id."),
			parameter("header", wire.SessionHeader, "The session to act as: its id, its alias, or HOST:ID for a host's conversation."),
		}
	}
	if method != http.MethodGet {
		key := parameter("header", wire.IdempotencyHeader, "Repeating a request under its key, within a day, gives its first answer.")
		op.Parameters = append(op.Parameters, key)
	}
	return op
}

func parameter(in, name, description string) *huma.Param {
	return &huma.Param{Name: name, In: in, Description: description, Required: in == "path", Schema: &huma.Schema{Type: huma.TypeString}}
}

// route serves an operation by a service method. The caller is admitted before the body is read.
func route[In, Out any](a *api, op huma.Operation, method func(context.Context, domain.Actor, In) (Out, error)) {
	op.Middlewares, op.BodyReadTimeout = huma.Middlewares{a.admit}, cmp.Or(op.BodyReadTimeout, a.Patience)
	huma.Register(a.huma, op, func(ctx context.Context, in *In) (*output[Out], error) {
		call, _ := ctx.Value(callKey{}).(call)
		ctx, err := call.idempotent(ctx, in)
		if err != nil {
			return nil, wire.Fail(ctx, a.Log, err)
		}
		data, err := method(ctx, call.actor, *in)
		// Access may have ended while the call waited.
		if strings.HasSuffix(op.OperationID, ".wait") {
			err = cmp.Or(call.readmit(), err)
		}
		if err != nil {
			return nil, wire.Fail(ctx, a.Log, err)
		}
		return &output[Out]{wire.Success[Out]{OK: true, Data: data}}, nil
	})
}

func (a *api) admit(ctx huma.Context, next func(huma.Context)) {
	r, w := humachi.Unwrap(ctx)
	actor, err := a.Gate.ByToken(r)
	if err != nil {
		wire.Fail(r.Context(), a.Log, err).Write(w)
		return
	}
	takeAsJSON(r)
	scope := strings.Join([]string{r.Method, r.URL.Path, string(actor.Kind), r.Header.Get(wire.SessionHeader)}, "\n")
	readmit := func() error {
		_, err := a.Gate.Watcher(r)
		return err
	}
	next(huma.WithValue(ctx, callKey{}, call{actor: actor, key: r.Header.Get(wire.IdempotencyHeader), scope: scope, readmit: readmit}))
}

func (c call) idempotent(ctx context.Context, input any) (context.Context, error) {
	if c.key == "" {
		return ctx, nil
	}
	if err := domain.CheckText("idempotency key", c.key, maxKeyLength); err != nil {
		return ctx, err
	}
	digest := sha256.New()
	digest.Write([]byte(c.scope))
	if err := json.NewEncoder(digest).Encode(input); err != nil {
		return ctx, err
	}
	return store.WithRequest(ctx, store.Request{Key: c.key, Digest: digest.Sum(nil)}), nil
}

// openRoute serves an operation that is how a caller comes by a token, and so takes none.
func openRoute[In, Out any](a *api, op huma.Operation, method func(context.Context, In) (Out, error)) {
	op.Security, op.Parameters, op.BodyReadTimeout = []map[string][]string{{}}, nil, a.Patience
	op.Middlewares = huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
		r, _ := humachi.Unwrap(ctx)
		takeAsJSON(r)
		next(ctx)
	}}
	huma.Register(a.huma, op, func(ctx context.Context, in *bodyInput[In]) (*output[Out], error) {
		data, err := method(ctx, orEmpty(in.Body))
		if err != nil {
			return nil, wire.Fail(ctx, a.Log, err)
		}
		return &output[Out]{wire.Success[Out]{OK: true, Data: data}}, nil
	})
}

// takeAsJSON goes for a body whatever it is called, which spares curl a header.
func takeAsJSON(r *http.Request) {
	r.Header.Set("Content-Type", "application/json")
}
