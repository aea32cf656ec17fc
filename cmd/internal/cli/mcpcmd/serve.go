// Package mcpcmd is `sinaris mcp`: the server that offers commands to a host as tools, and the commands that call other servers.
//
// A tool is a command, so it has that command's rules, answers and errors, and ends in the same workflow. A call builds only the command that it names.
package mcpcmd

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/metacmd"
	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/mcp"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/handlers/ops"
)

// MCP returns `sinaris mcp`. tree builds the commands that have no tool of their own.
func MCP(a *app.App, tree app.Tree) *cobra.Command {
	cmd := app.Command("mcp", `Serve the workflow as MCP tools, on standard input and output

A host starts this. Each call acts as the session of the host's conversation, or if none is known, as one of the server's own.`,
		"sinaris mcp\nsinaris mcp tools")
	cmd.AddCommand(mcpTools(a), mcpCall(a))
	// It prepares nothing itself: each call reads the settings anew, and reports what is wrong with them.
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		server := newToolServer(cmd.Flags(), tree)
		a.MarkAnswered()
		// A call that runs checks catches signals, and must not be the only one to.
		ctx, stop := a.Interruptible(cmd.Context())
		defer stop()
		if err := mcp.Serve(ctx, a.In, a.Out, describeTools(), server.run); ctx.Err() == nil {
			return err
		}
		return nil
	}
	return cmd
}

// toolServer runs each call as a command line of its own.
type toolServer struct {
	tree app.Tree
	// flags go before each command. hub is the --server among them, which no call may change.
	flags []string
	hub   string

	// alias is that of the server's own session, which is registered when a call first needs it.
	alias        string
	registering  sync.Mutex
	isRegistered bool
}

func newToolServer(given *pflag.FlagSet, tree app.Tree) *toolServer {
	s := &toolServer{tree: tree, flags: []string{"--format=json"}, hub: app.FlagText(given, "server"), alias: "mcp-" + strings.ToLower(rand.Text()[:8])}
	for _, name := range []string{"server", "workspace", "session"} {
		if value := app.FlagText(given, name); value != "" {
			s.flags = append(s.flags, "--"+name+"="+value)
		}
	}
	return s
}

func (s *toolServer) run(ctx context.Context, call mcp.Call) (output string, isRefused bool) {
	var out, progress bytes.Buffer
	a := app.New(slices.Concat(s.flags, call.Args), app.Streams{In: bytes.NewReader(call.Stdin), Out: &out, Err: &progress})
	a.Origin.IsTool, a.Origin.ShowStep = true, call.ShowStep

	var root *cobra.Command
	if tool, isNamed := toolNamed(call.Tool); isNamed {
		root = tool.command(a).Root()
		metacmd.AnswerHelp(a, root)
	} else {
		root = s.tree(a)
	}
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if call.Mistake != nil {
			return domain.Errorf(domain.Usage, "%s", call.Mistake).Next("follow the tool's input schema")
		}
		if err := checkOffered(app.PathOf(cmd)); err != nil {
			return err
		}
		if app.FlagText(cmd.Flags(), "server") != s.hub {
			return domain.Errorf(domain.Forbidden, "a tool cannot choose another Hub").Next("leave --server out")
		}
		return s.identify(ctx, a, cmd.Flags(), call.Conversation)
	}
	status := a.Execute(ctx, root)
	return cmp.Or(out.String(), progress.String()), status != 0
}

// identify finds the caller's session, and leaves it in the origin of a.
func (s *toolServer) identify(ctx context.Context, a *app.App, flags *pflag.FlagSet, codexID string) error {
	if err := a.Prepare(flags); err != nil {
		return err
	}
	shell := hosts.Detect(os.Getenv)
	if codexID != "" {
		shell = hosts.Shell{Host: agent.Codex, SessionID: codexID}
	}
	around := hosts.ConversationsIn(a.Home.Data).Around(shell)
	if len(around) > 1 && a.Settings.Session == "" {
		return domain.Errorf(domain.Invalid, "%d conversations of this host are at work, and it does not say which one calls", len(around)).
			Next("pass your alias as session; `sinaris agent heartbeat` in your shell gives it").With(domain.Details{Field: "session"})
	}
	if len(around) > 0 {
		shell = around[0].Shell()
		// An editor may start its servers outside the project.
		if a.Checkout.ConfigFile == "" {
			a.Origin.Dir = around[0].Folder
		}
	}
	a.Origin.Shell = &shell
	if shell.SessionID != "" || a.Settings.Session != "" {
		return nil
	}

	err := s.register(ctx, a)
	if domain.CodeOf(err) == domain.Forbidden {
		return nil // Whoever may only read needs no session.
	}
	a.Origin.FallbackSession = s.alias
	return err
}

func (s *toolServer) register(ctx context.Context, a *app.App) error {
	s.registering.Lock()
	defer s.registering.Unlock()
	if s.isRegistered {
		return nil
	}
	_, err := ops.AgentRegister.Call(ctx, a.Hub.WithoutSession(), agent.RegisterRequest{Alias: s.alias, Host: a.Shell.Host})
	s.isRegistered = err == nil
	return err
}
