// Package hookcmd is the commands that a coding host's hooks run.
package hookcmd

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/hook"
	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain/agent"
)

// A hook gives up on the Hub first, which leaves it time to note the conversation.
const (
	hubTimeout  = 650 * time.Millisecond
	hookTimeout = 800 * time.Millisecond
)

// Hook returns `sinaris hook`.
func Hook(a *app.App) *cobra.Command {
	cmd := app.Command("hook HOST EVENT", `Report an event of a coding host; its hooks run this

EVENT is start, prompt, tool, stop or end. It reads the host's payload, and answers in the host's format.
It always exits with 0, within a second. What went wrong goes to standard error.`,
		`echo '{"session_id": "0199a6c4"}' | sinaris hook claude start`)
	app.FirstArgumentIs(cmd, app.Texts(agent.Hosts())...)
	// To a host, any other status or output could mean "drop the prompt" or "do not stop".
	a.ReportFailures(cmd, func(err error) int {
		hookFrontend{Frontend: a.Frontend, err: a.Err}.Warn(err.Error())
		_ = a.WriteJSON(hosts.Reply{}) // There is no one left to tell.
		return 0
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := app.CheckChoice(args[1], app.Texts(agent.HookEvents())); err != nil {
			return app.Usage(cmd, "EVENT cannot be %q: %s", args[1], err)
		}
		reply, err := within(hookTimeout, func() (hosts.Reply, error) { return runHook(a, cmd, agent.Host(args[0]), agent.Event(args[1])) })
		if err != nil {
			return err
		}
		return a.WriteJSON(reply)
	}
	return cmd
}

// hookFrontend puts the hook's name before a warning, which a host shows among those of other programs.
type hookFrontend struct {
	work.Frontend
	err io.Writer
}

func (f hookFrontend) Warn(warning string) {
	terminal.New(f.err).Line("sinaris hook: %s", warning)
}

// within abandons do once it panics or has had its time.
func within[T any](timeout time.Duration, do func() (T, error)) (T, error) {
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
	case <-time.After(timeout):
		return *new(T), fmt.Errorf("gave up after %s", timeout)
	}
}

func runHook(a *app.App, cmd *cobra.Command, host agent.Host, event agent.Event) (hosts.Reply, error) {
	ctx, cancel := context.WithTimeout(cmd.Context(), hubTimeout)
	defer cancel()
	call, err := hosts.ReadCall(host, event, a.In, os.Getenv)
	if err != nil || call.IsEcho {
		return hosts.Reply{}, err
	}
	if call.Folder != "" && checkout.Find(call.Folder).ConfigFile != "" {
		a.Origin.Dir = call.Folder
	}
	a.Origin.Shell = &hosts.Shell{Host: host, SessionID: call.Conversation}
	if err := a.Prepare(cmd.Flags()); err != nil || a.Settings.Workspace == "" {
		return hosts.Reply{}, err
	}

	env := hook.Env{Env: a.Env, Session: a.Settings.Session}
	env.Frontend = hookFrontend{Frontend: a.Frontend, err: a.Err}
	text, err := hook.Report(ctx, env, call)
	return hosts.Say(host, event, text), err
}
