package api

import (
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/packet"
	"github.com/sinaris/sinaris/domain/plan"
)

// The adapters here say where in a request a service method's arguments are. A method that takes a struct
// of query parameters needs none.

type method[In, Out any] = func(context.Context, domain.Actor, In) (Out, error)

type bodyInput[T any] struct {
	Body *T
}

// IDInput is the {id} of a route.
type IDInput struct {
	ID string `path:"id" doc:"An id or a key. A task also goes by its external id or \"current\", and a session by its alias."`
}

type idBodyInput[T any] struct {
	IDInput
	Body *T
}

type idPageInput struct {
	IDInput
	domain.Page
}

type idShowInput struct {
	IDInput
	plan.ShowRequest
}

type idBudgetInput struct {
	IDInput
	packet.Request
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

func withIDAndShow[Out any](call func(context.Context, domain.Actor, string, plan.ShowRequest) (Out, error)) method[idShowInput, Out] {
	return func(ctx context.Context, actor domain.Actor, in idShowInput) (Out, error) {
		return call(ctx, actor, in.ID, in.ShowRequest)
	}
}

func withIDAndBudget[Out any](call func(context.Context, domain.Actor, string, packet.Request) (Out, error)) method[idBudgetInput, Out] {
	return func(ctx context.Context, actor domain.Actor, in idBudgetInput) (Out, error) {
		return call(ctx, actor, in.ID, in.Request)
	}
}

// orEmpty treats a missing body as {}, so that the service names what it lacks.
func orEmpty[T any](body *T) T {
	if body == nil {
		body = new(T)
	}
	return *body
}
