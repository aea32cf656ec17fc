package ops

import (
	"context"
	"reflect"
	"strconv"

	"github.com/sinaris/sinaris/domain"
)

// The service methods that an operation can be bound to, by how many arguments follow the actor.
type (
	method0[Out any]          = func(context.Context, domain.Actor) (Out, error)
	method1[A, Out any]       = func(context.Context, domain.Actor, A) (Out, error)
	method2[A, B, Out any]    = func(context.Context, domain.Actor, A, B) (Out, error)
	method3[A, B, C, Out any] = func(context.Context, domain.Actor, A, B, C) (Out, error)
)

// NoInput is an operation that takes nothing.
type NoInput[Out any] Spec

// Call asks a Hub for it.
func (o NoInput[Out]) Call(ctx context.Context, hub Caller) (Out, error) {
	return call[Out](ctx, hub, Request{Spec: Spec(o)})
}

// Bind joins it to a service method.
func (o NoInput[Out]) Bind(method method0[Out]) Endpoint[struct{}, Out] {
	return endpoint(Spec(o), func(ctx context.Context, actor domain.Actor, _ struct{}) (Out, error) {
		return method(ctx, actor)
	})
}

// Query is an operation that takes a struct of query parameters.
type Query[Q, Out any] Spec

// Call asks a Hub for it.
func (o Query[Q, Out]) Call(ctx context.Context, hub Caller, query Q) (Out, error) {
	return call[Out](ctx, hub, Request{Spec: Spec(o), Query: query})
}

// Bind joins it to a service method.
func (o Query[Q, Out]) Bind(method method1[Q, Out]) Endpoint[Q, Out] {
	return endpoint(Spec(o), method)
}

// Body is an operation that takes a JSON body.
type Body[B, Out any] Spec

// Call asks a Hub for it.
func (o Body[B, Out]) Call(ctx context.Context, hub Caller, body B) (Out, error) {
	return call[Out](ctx, hub, Request{Spec: Spec(o), Body: body})
}

// Bind joins it to a service method.
func (o Body[B, Out]) Bind(method method1[B, Out]) Endpoint[BodyInput[B], Out] {
	return endpoint(Spec(o), func(ctx context.Context, actor domain.Actor, in BodyInput[B]) (Out, error) {
		return method(ctx, actor, orEmpty(in.Body))
	})
}

// ByID is an operation on the thing that the {id} of its path names.
type ByID[Out any] Spec

// Call asks a Hub for it.
func (o ByID[Out]) Call(ctx context.Context, hub Caller, id string) (Out, error) {
	return call[Out](ctx, hub, Request{Spec: Spec(o), Arguments: []string{id}})
}

// Bind joins it to a service method.
func (o ByID[Out]) Bind(method method1[string, Out]) Endpoint[IDInput, Out] {
	return endpoint(Spec(o), func(ctx context.Context, actor domain.Actor, in IDInput) (Out, error) {
		return method(ctx, actor, in.ID)
	})
}

// ByIDBody is [ByID] with a JSON body.
type ByIDBody[B, Out any] Spec

// Call asks a Hub for it.
func (o ByIDBody[B, Out]) Call(ctx context.Context, hub Caller, id string, body B) (Out, error) {
	return call[Out](ctx, hub, Request{Spec: Spec(o), Arguments: []string{id}, Body: body})
}

// Bind joins it to a service method.
func (o ByIDBody[B, Out]) Bind(method method2[string, B, Out]) Endpoint[IDBodyInput[B], Out] {
	return endpoint(Spec(o), func(ctx context.Context, actor domain.Actor, in IDBodyInput[B]) (Out, error) {
		return method(ctx, actor, in.ID, orEmpty(in.Body))
	})
}

// ByIDQuery is [ByID] with a struct of query parameters.
type ByIDQuery[Q, Out any] Spec

// Call asks a Hub for it.
func (o ByIDQuery[Q, Out]) Call(ctx context.Context, hub Caller, id string, query Q) (Out, error) {
	return call[Out](ctx, hub, Request{Spec: Spec(o), Arguments: []string{id}, Query: query})
}

// Bind joins it to a service method.
func (o ByIDQuery[Q, Out]) Bind(method method2[string, Q, Out]) Endpoint[Q, Out] {
	return Endpoint[Q, Out]{Spec: Spec(o), Subject: reflect.TypeFor[IDInput](), Handle: method}
}

// ByChannel is an operation on the {channel} of its path.
type ByChannel[Out any] Spec

// Call asks a Hub for it.
func (o ByChannel[Out]) Call(ctx context.Context, hub Caller, channel string) (Out, error) {
	return ByID[Out](o).Call(ctx, hub, channel)
}

// Bind joins it to a service method.
func (o ByChannel[Out]) Bind(method method1[string, Out]) Endpoint[ChannelInput, Out] {
	return endpoint(Spec(o), func(ctx context.Context, actor domain.Actor, in ChannelInput) (Out, error) {
		return method(ctx, actor, in.Channel)
	})
}

// ByChannelBody is [ByChannel] with a JSON body.
type ByChannelBody[B, Out any] Spec

// Call asks a Hub for it.
func (o ByChannelBody[B, Out]) Call(ctx context.Context, hub Caller, channel string, body B) (Out, error) {
	return ByIDBody[B, Out](o).Call(ctx, hub, channel, body)
}

// Bind joins it to a service method.
func (o ByChannelBody[B, Out]) Bind(method method2[string, B, Out]) Endpoint[ChannelBodyInput[B], Out] {
	return endpoint(Spec(o), func(ctx context.Context, actor domain.Actor, in ChannelBodyInput[B]) (Out, error) {
		return method(ctx, actor, in.Channel, orEmpty(in.Body))
	})
}

// ByChannelQuery is [ByChannel] with a struct of query parameters.
type ByChannelQuery[Q, Out any] Spec

// Call asks a Hub for it.
func (o ByChannelQuery[Q, Out]) Call(ctx context.Context, hub Caller, channel string, query Q) (Out, error) {
	return ByIDQuery[Q, Out](o).Call(ctx, hub, channel, query)
}

// Bind joins it to a service method.
func (o ByChannelQuery[Q, Out]) Bind(method method2[string, Q, Out]) Endpoint[Q, Out] {
	return Endpoint[Q, Out]{Spec: Spec(o), Subject: reflect.TypeFor[ChannelInput](), Handle: method}
}

// ByEntryBody is an operation on the entry {seq} of a {channel}, with a JSON body.
type ByEntryBody[B, Out any] Spec

// Call asks a Hub for it.
func (o ByEntryBody[B, Out]) Call(ctx context.Context, hub Caller, channel string, seq int64, body B) (Out, error) {
	return call[Out](ctx, hub, Request{Spec: Spec(o), Arguments: []string{channel, strconv.FormatInt(seq, 10)}, Body: body})
}

// Bind joins it to a service method.
func (o ByEntryBody[B, Out]) Bind(method method3[string, int64, B, Out]) Endpoint[EntryBodyInput[B], Out] {
	return endpoint(Spec(o), func(ctx context.Context, actor domain.Actor, in EntryBodyInput[B]) (Out, error) {
		return method(ctx, actor, in.Channel, in.Seq, orEmpty(in.Body))
	})
}

// Download is an operation whose answer is a file, and only whose refusal is an envelope.
type Download struct {
	Spec
	MediaType string
}

// Upload is an operation whose body is a file, which may be too large to hold in memory.
type Upload[Q, Out any] struct {
	Spec
	MediaType string
}
