package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/dispatch"
)

const (
	hookName = "hook"
	// A hook gives up on the Hub first, which leaves it time to note the conversation.
	hubPatience  = 650 * time.Millisecond
	hookPatience = 800 * time.Millisecond
)

func (a *app) hookCommand() *cobra.Command {
	cmd := command(hookName+" HOST EVENT", `Report an event of a coding host; its hooks run this

EVENT is start, prompt, tool, stop or end. It reads the host's payload, and answers in the host's format.
It always exits with 0, within a second. What went wrong goes to standard error.`,
		`echo '{"session_id": "0199a6c4"}' | sinaris hook claude start`)
	firstArgumentIs(cmd, texts(agent.Hosts())...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := checkChoice(args[1], texts(agent.HookEvents())); err != nil {
			return usage(cmd, "EVENT cannot be %q: %s", args[1], err)
		}
		reply, err := within(hookPatience, func() (hosts.Reply, error) { return a.hook(cmd, agent.Host(args[0]), agent.Event(args[1])) })
		if err != nil {
			return err
		}
		return a.writeJSON(reply)
	}
	return cmd
}

// excuse is [app.fail] for a hook. To a host, any other status or output could mean "drop the prompt" or "do not stop".
func (a *app) excuse(err error) int {
	terminal.New(a.Err).Line("sinaris hook: %s", err)
	_ = a.writeJSON(hosts.Reply{}) // There is no one left to tell.
	return 0
}

// within abandons do once it panics or has had its time.
func within[T any](patience time.Duration, do func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	finished := make(chan outcome, 1)
	go func() {
		var o outcome
		defer func() {
			if cause := recover(); cause != nil {
				o.err = fmt.Errorf("panic: %v", cause)
			}
			finished <- o
		}()
		o.value, o.err = do()
	}()
	select {
	case o := <-finished:
		return o.value, o.err
	case <-time.After(patience):
		return *new(T), fmt.Errorf("gave up after %s", patience)
	}
}

func (a *app) hook(cmd *cobra.Command, host agent.Host, event agent.Event) (hosts.Reply, error) {
	ctx, cancel := context.WithTimeout(cmd.Context(), hubPatience)
	defer cancel()
	fired, err := hosts.ReadCall(host, event, a.In, os.Getenv)
	if err != nil || fired.IsEcho {
		return hosts.Reply{}, err
	}
	if fired.Folder != "" && checkout.Find(fired.Folder).ConfigFile != "" {
		a.dir = fired.Folder
	}
	a.known = &hosts.Shell{Host: host, SessionID: fired.Conversation}
	if err := a.prepare(givenIn(cmd.Flags())); err != nil || a.settings.Workspace == "" {
		return hosts.Reply{}, err
	}

	noted := hosts.ConversationsIn(a.home.Data)
	conversation, replaced := noted.Follow(hosts.ProcessOfHook(host), fired)
	conversation.Folder, fired.Replaces = a.checkout.Root, conversation.Replaces()
	fired.Machine, _ = a.home.Machine() // With none, `why` says that the session cannot be resumed.
	result, err := a.report(ctx, fired.HookRequest)
	if err == nil {
		conversation.State, conversation.LeaseMS = result.Session.State, result.LeaseMS
	}
	if err := a.note(conversation, replaced); err != nil {
		terminal.New(a.Err).Line("sinaris hook: the lease will not be renewed between events: %s", err)
	}
	if err == nil && fired.Event == agent.Start {
		noted.Prune()
		a.reportAssets(ctx)
	}
	return hosts.Say(host, event, strings.TrimSpace(hosts.NoticeText(event, result)+"\n\n"+a.passOn(ctx, result))), err
}

// passOn returns a hook's events as text. If the Hub does not hear that they have been passed on, it hands them over again.
func (a *app) passOn(ctx context.Context, result agent.HookResult) string {
	if len(result.Events) > 0 {
		a.withoutSession, a.settings.Session = false, result.Session.ID.String()
		ids := domain.Map(result.Events, func(event dispatch.AgentEvent) uuid.UUID { return event.DispatchID })
		_, _ = call[dispatch.Confirmed](ctx, a, client.Post("/dispatches/confirm", dispatch.ConfirmRequest{IDs: ids}))
	}
	return dispatch.Render(result.Events, a.checkout.Root)
}

// report sends an event. The session goes in the body: as a header it would renew the lease, whatever the event.
func (a *app) report(ctx context.Context, request agent.HookRequest) (agent.HookResult, error) {
	a.withoutSession, request.Session = true, a.settings.Session
	return call[agent.HookResult](ctx, a, client.Post("/hooks", request))
}

func texts[T ~string](values []T) []string {
	return domain.Map(values, func(value T) string { return string(value) })
}
