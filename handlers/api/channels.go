package api

import (
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
)

// ChannelInput is the {channel} of a route.
type ChannelInput struct {
	Channel string `path:"channel" doc:"An id, a handle, a key, a subject such as T-12, or @address. Escape any / and #."`
}

type channelBodyInput[T any] struct {
	ChannelInput
	Body *T
}

type entryBodyInput[T any] struct {
	ChannelInput
	Seq  int64 `path:"seq"`
	Body *T
}

type entriesInput struct {
	ChannelInput
	channel.EntriesRequest
}

type waitInput struct {
	ChannelInput
	channel.WaitRequest
}

type briefInput struct {
	ChannelInput
	channel.BriefRequest
}

func withChannel[Out any](call method[string, Out]) method[ChannelInput, Out] {
	return func(ctx context.Context, actor domain.Actor, in ChannelInput) (Out, error) {
		return call(ctx, actor, in.Channel)
	}
}

func withChannelAndBody[T, Out any](call func(context.Context, domain.Actor, string, T) (Out, error)) method[channelBodyInput[T], Out] {
	return func(ctx context.Context, actor domain.Actor, in channelBodyInput[T]) (Out, error) {
		return call(ctx, actor, in.Channel, orEmpty(in.Body))
	}
}

func withEntryAndBody[T, Out any](call func(context.Context, domain.Actor, string, int64, T) (Out, error)) method[entryBodyInput[T], Out] {
	return func(ctx context.Context, actor domain.Actor, in entryBodyInput[T]) (Out, error) {
		return call(ctx, actor, in.Channel, in.Seq, orEmpty(in.Body))
	}
}

func (a *api) channelRoutes() {
	const one = "/channels/{channel}"
	channels := a.Services.Channels
	route(a, operation("channel.open", "POST /channels", "Open a channel, or get the one that exists"), withBody(channels.Open))
	route(a, operation("channel.list", "GET /channels", "List channels"), channels.List)
	route(a, operation("channel.show", "GET "+one, "Get how a channel stands"), withChannel(channels.Show))
	route(a, operation("channel.update", "PATCH "+one, "Rename it, link it, add a key, or change its lifecycle"), withChannelAndBody(channels.Update))
	route(a, operation("channel.view", "POST "+one+"/views", "Save or remove a view"), withChannelAndBody(channels.SaveView))
	route(a, operation("channel.guide", "GET "+one+"/guide", "Get the calls that fetch its outside subjects"), withChannel(channels.Guide))
	route(a, operation("channel.compose", "POST "+one+"/compose", "Join what a call fetched with it"), withChannelAndBody(channels.Compose))
	route(a, operation("channel.distil", "POST "+one+"/distil", "Record its summary, and get its decision record"), withChannelAndBody(channels.Distil))
	route(a, operation("channel.read", "POST "+one+"/read", "Move your cursor"), withChannelAndBody(channels.Read))
	route(a, operation("channel.unread", "GET /unread", "List the channels in which you have unread messages"), channels.Unread)
	route(a, operation("channel.changes", "GET /changes", "List the channels that have moved"), channels.Changes)
	route(a, operation("channel.brief", "GET "+one+"/briefing", "Get its briefing"),
		func(ctx context.Context, actor domain.Actor, in briefInput) (channel.BriefResult, error) {
			return channels.Brief(ctx, actor, in.Channel, in.BriefRequest)
		})

	route(a, operation("entry.append", "POST "+one+"/entries", "Add an entry"), withChannelAndBody(channels.Append))
	route(a, operation("entry.mark", "PATCH "+one+"/entries/{seq}", "Edit, retract, tag or pin an entry"), withEntryAndBody(channels.Mark))
	route(a, operation("entry.erase", "POST "+one+"/entries/{seq}/erase", "Erase an entry that leaked a secret"), withEntryAndBody(channels.Erase))
	route(a, operation("entry.search", "GET /entries", "Search every channel"), channels.Search)
	route(a, operation("entry.list", "GET "+one+"/entries", "List entries"),
		func(ctx context.Context, actor domain.Actor, in entriesInput) (domain.List[channel.Entry], error) {
			return channels.Entries(ctx, actor, in.Channel, in.EntriesRequest)
		})
	route(a, operation("entry.wait", "GET "+one+"/wait", "Wait for a reply"),
		func(ctx context.Context, actor domain.Actor, in waitInput) (channel.WaitResult, error) {
			return channels.Wait(ctx, actor, in.Channel, in.WaitRequest)
		})

	route(a, operation("state.set", "POST "+one+"/states", "Open, change or resolve a state record"), withChannelAndBody(channels.SetState))
	route(a, operation("state.list", "GET /states", "List state records"), channels.States)

	route(a, operation("participant.register", "POST /participants", "Register a role or a service"), withBody(channels.RegisterParticipant))
	route(a, operation("participant.list", "GET /participants", "List participants"), channels.Participants)
	route(a, operation("participant.retire", "DELETE /participants/{id}", "Retire a participant"), withID(channels.Retire))
	route(a, operation("participant.take", "POST /roles", "Take a role, or give it up"), withBody(a.Services.Sessions.TakeRole))
}
