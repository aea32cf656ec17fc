package ops

import (
	"context"
	"reflect"

	"github.com/sinaris/sinaris/domain"
)

// Endpoint is an operation joined to the method that carries it out. The tags of In say where each input is in a request.
type Endpoint[In, Out any] struct {
	Spec
	// Subject is [IDInput] or [ChannelInput], for a path whose parameter In has no field for. Handle then gets that parameter as subject.
	// This is how a path goes with a query, since a generic struct cannot embed its type parameter.
	Subject reflect.Type
	Handle  func(ctx context.Context, actor domain.Actor, subject string, in In) (Out, error)
}

func endpoint[In, Out any](spec Spec, method method1[In, Out]) Endpoint[In, Out] {
	return Endpoint[In, Out]{Spec: spec, Handle: func(ctx context.Context, actor domain.Actor, _ string, in In) (Out, error) {
		return method(ctx, actor, in)
	}}
}

// IDInput is the {id} of a path.
type IDInput struct {
	ID string `path:"id" doc:"An id or a key. A task also goes by its external id or \"current\", and a session by its alias."`
}

// ChannelInput is the {channel} of a path.
type ChannelInput struct {
	Channel string `path:"channel" doc:"An id, a handle, a key, a subject such as T-12, or @address. Escape any / and #."`
}

// BodyInput is a request that has only a body.
type BodyInput[B any] struct {
	Body *B
}

// IDBodyInput is a request with an {id} and a body.
type IDBodyInput[B any] struct {
	IDInput
	Body *B
}

// ChannelBodyInput is a request with a {channel} and a body.
type ChannelBodyInput[B any] struct {
	ChannelInput
	Body *B
}

// EntryBodyInput is a request with a {channel}, a {seq} and a body.
type EntryBodyInput[B any] struct {
	ChannelInput
	Seq  int64 `path:"seq"`
	Body *B
}

// orEmpty treats a missing body as {}, so that the service names what it lacks.
func orEmpty[B any](body *B) B {
	if body == nil {
		body = new(B)
	}
	return *body
}
