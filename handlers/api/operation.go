package api

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/handlers/ops"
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
	// param returns a parameter of the path.
	param func(name string) string
}

type output[T any] struct {
	Body wire.Success[T]
}

// describeOperation gives huma an operation, with the parameters that all of its kind have.
func (a *api) describeOperation(spec ops.Spec) huma.Operation {
	noun, _, _ := strings.Cut(spec.ID, ".")
	op := huma.Operation{
		OperationID: spec.ID, Method: spec.Method(), Path: spec.Path(), Summary: spec.Summary, Tags: []string{noun}, DefaultStatus: http.StatusOK,
		MaxBodyBytes: cmp.Or(spec.MaxBodyBytes, domain.MaxRequestBytes), BodyReadTimeout: cmp.Or(spec.BodyTimeout, a.Patience),
		SkipValidateBody: spec.SkipsValidation, Middlewares: huma.Middlewares{a.admit},
	}
	if spec.IsInWorkspace() {
		op.Parameters = []*huma.Param{
			parameter("path", wire.WorkspaceParam, "The workspace's id."),
			parameter("header", wire.SessionHeader, "The session to act as: its id, its alias, or HOST:ID for a host's conversation."),
		}
	}
	if op.Method != http.MethodGet {
		key := parameter("header", wire.IdempotencyHeader, "Repeating a request under its key, within a day, gives its first answer.")
		op.Parameters = append(op.Parameters, key)
	}
	return op
}

func parameter(in, name, description string) *huma.Param {
	return &huma.Param{Name: name, In: in, Description: description, Required: in == "path", Schema: &huma.Schema{Type: huma.TypeString}}
}

// serve mounts an endpoint. The caller is admitted before the body is read.
func serve[In, Out any](a *api, endpoint ops.Endpoint[In, Out]) {
	var subject reflect.StructTag
	if endpoint.Subject != nil {
		subject = endpoint.Subject.Field(0).Tag
	}
	subjectName := subject.Get("path")
	describe := func() huma.Operation {
		op := a.describeOperation(endpoint.Spec)
		if endpoint.Subject != nil {
			param := parameter("path", subjectName, subject.Get("doc"))
			param.Schema.Description = param.Description
			op.Parameters = append(op.Parameters, param)
		}
		return op
	}
	register(a, endpoint.Spec, describe, func(ctx context.Context, in *In) (*output[Out], error) {
		call, _ := ctx.Value(callKey{}).(call)
		ctx, err := call.idempotent(ctx, in)
		if err != nil {
			return nil, wire.Fail(ctx, a.Log, err)
		}
		data, err := endpoint.Handle(ctx, call.actor, call.param(subjectName), *in)
		// Access may have ended while the call waited.
		if endpoint.Waits {
			if err := call.readmit(); err != nil {
				return nil, wire.Fail(ctx, a.Log, err)
			}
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
	next(huma.WithValue(ctx, callKey{}, call{actor: actor, key: r.Header.Get(wire.IdempotencyHeader), scope: scope, readmit: readmit, param: ctx.Param}))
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

// serveWithoutToken mounts an operation that is how a caller comes by a token.
func serveWithoutToken[B, Out any](a *api, declared ops.Body[B, Out], method func(context.Context, B) (Out, error)) {
	endpoint := declared.Bind(func(ctx context.Context, _ domain.Actor, body B) (Out, error) { return method(ctx, body) })
	describe := func() huma.Operation {
		op := a.describeOperation(endpoint.Spec)
		op.Security, op.Parameters = []map[string][]string{{}}, nil
		op.Middlewares = huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
			r, _ := humachi.Unwrap(ctx)
			takeAsJSON(r)
			next(ctx)
		}}
		return op
	}
	register(a, endpoint.Spec, describe, func(ctx context.Context, in *ops.BodyInput[B]) (*output[Out], error) {
		data, err := endpoint.Handle(ctx, domain.Actor{}, "", *in)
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
