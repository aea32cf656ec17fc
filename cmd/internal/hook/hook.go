// Package hook tells the Hub what a coding host's conversation is doing, and hands the conversation what waits for it.
package hook

import (
	"context"
	"strings"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/setup"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Env is all that a hook depends on.
type Env struct {
	work.Env
	// Session is the one that the settings name, if any. Otherwise the Hub goes by the conversation.
	Session string
}

// Report sends a host's event, notes the conversation on this machine, and returns what the conversation is to be told.
func Report(ctx context.Context, env Env, call hosts.Call) (string, error) {
	noted := hosts.ConversationsIn(env.Home.Data)
	conversation, replaced := noted.Follow(hosts.ProcessOfHook(call.Host), call)
	conversation.Folder, call.Replaces = env.Checkout.Root, conversation.Replaces()
	call.Machine, _ = env.Home.Machine() // With none, `why` says that the session cannot be resumed.

	result, err := send(ctx, env, call.HookRequest)
	if err == nil {
		conversation.State, conversation.LeaseMS = result.Session.State, result.LeaseMS
	}
	// The conversation is noted even with no Hub, so that its keeper renews the lease once the Hub is back.
	if err := note(env, conversation, replaced); err != nil {
		env.Warn("the lease will not be renewed between events: " + err.Error())
	}
	if err != nil {
		return "", err
	}

	if call.Event == agent.Start {
		noted.Prune()
		env.Hub = env.Hub.WithoutSession()
		setup.ReportAssets(ctx, env.Env)
	}
	confirm(ctx, env, result)
	return strings.TrimSpace(hosts.NoticeText(call.Event, result) + "\n\n" + dispatch.Render(result.Events, env.Checkout.Root)), nil
}

// send puts the session in the body: as a header it would renew the lease, whatever the event.
func send(ctx context.Context, env Env, request agent.HookRequest) (agent.HookResult, error) {
	hub := env.Hub.WithoutSession()
	hub.Host, hub.IsAgent = string(request.Host), true
	request.Session = env.Session
	return ops.AgentHook.Call(ctx, hub, request)
}

// confirm says that the events have been passed on. If the Hub does not hear that, it hands them over again.
func confirm(ctx context.Context, env Env, result agent.HookResult) {
	if len(result.Events) == 0 {
		return
	}
	ids := domain.Map(result.Events, func(event dispatch.AgentEvent) uuid.UUID { return event.DispatchID })
	_, _ = ops.DispatchConfirm.Call(ctx, env.Hub.As(result.Session.ID), dispatch.ConfirmRequest{IDs: ids})
}
