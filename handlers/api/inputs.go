package api

import (
	"context"

	"github.com/sinaris/sinaris/domain"
)

// The adapters here say where in a request a service method's arguments are. A method that takes a struct
// of query parameters needs none.

type method[In, Out any] = func(context.Context, domain.Actor, In) (Out, error)

type bodyInput[T any] struct {
	Body *T
}

// IDInput is the {id} of a route.
type IDInput struct {
	ID string `path:"id" doc:"For a task: its id, its external id, or \"current\". For a session: its id or alias."`
}

type idBodyInput[T any] struct {
	IDInput
	Body *T
}

type idPageInput struct {
	IDInput
	domain.Page
}

func withNothing[Out any](call func(context.Context, domain.Actor) (Out, error)) method[struct{}, Out] {
	return func(ctx context.Context, actor domain.Actor, _ struct{}) (Out, error) {
		return call(ctx, actor)
	}
}

func withBody[T, Out any](call method[T, Out]) method[bodyInput[T], Out] {
	return func(ctx context.Context, actor domain.Actor, in bodyInput[T]) (Out, error) {
		return call(ctx, actor, orEmpty(in.Body))
	}
}

func withID[Out any](call method[string, Out]) method[IDInput, Out] {
	return func(ctx context.Context, actor domain.Actor, in IDInput) (Out, error) {
		return call(ctx, actor, in.ID)
	}
}

func withIDAndBody[T, Out any](call func(context.Context, domain.Actor, string, T) (Out, error)) method[idBodyInput[T], Out] {
	return func(ctx context.Context, actor domain.Actor, in idBodyInput[T]) (Out, error) {
		return call(ctx, actor, in.ID, orEmpty(in.Body))
	}
}

func withIDAndPage[Out any](call func(context.Context, domain.Actor, string, domain.Page) (Out, error)) method[idPageInput, Out] {
	return func(ctx context.Context, actor domain.Actor, in idPageInput) (Out, error) {
		return call(ctx, actor, in.ID, in.Page)
	}
}

// orEmpty treats a missing body as {}, so that the service names what it lacks.
func orEmpty[T any](body *T) T {
	if body == nil {
		body = new(T)
	}
	return *body
}
