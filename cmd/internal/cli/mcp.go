package cli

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

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/mcp"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
)

func (a *app) mcpCommand() *cobra.Command {
	cmd := command("mcp", `Serve the workflow as MCP tools, on standard input and output

A host starts this. Each call acts as the session of the host's conversation, or if none is known, as one of the server's own.`,
		"sinaris mcp\nsinaris mcp tools")
	cmd.AddCommand(a.mcpTools(), a.mcpCall())
	// It prepares nothing itself: each call reads the settings anew, and reports what is wrong with them.
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		tools, err := a.tools(cmd)
		if err != nil {
			return err
		}
		server := &toolServer{alias: "mcp-" + strings.ToLower(rand.Text()[:8]), flags: []string{"--format=json"}, given: givenIn(cmd.Flags())}
		for _, name := range []string{"server", "workspace", "session"} {
			if value := server.given(name); value != "" {
				server.flags = append(server.flags, "--"+name+"="+value)
			}
		}
		a.answered = true
		// A call that runs checks catches signals, and must not be the only one to.
		ctx, stop := interruptible(cmd.Context())
		defer stop()
		if err := mcp.Serve(ctx, a.In, a.Out, tools, server.run); ctx.Err() == nil {
			return err
		}
		return nil
	}
	return cmd
}

// toolServer runs each call as a command line of its own.
type toolServer struct {
	// flags go before each command, and given reads those that the server was started with.
	flags []string
	given func(name string) string

	// alias is that of the server's own session, which is registered when a call first needs it.
	alias        string
	registering  sync.Mutex
	isRegistered bool
}

func (s *toolServer) run(ctx context.Context, call mcp.Call) (output string, isRefused bool) {
	var out, progress bytes.Buffer
	a := newApp(slices.Concat(s.flags, call.Args), Streams{In: bytes.NewReader(call.Stdin), Out: &out, Err: &progress})
	a.isTool = true
	root := a.root()
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if call.Mistake != nil {
			return domain.Errorf(domain.Usage, "%s", call.Mistake).Next("follow the tool's input schema")
		}
		if err := s.admit(cmd); err != nil {
			return err
		}
		return s.identify(ctx, a, cmd, call.Conversation)
	}
	status := a.execute(ctx, root)
	return cmp.Or(out.String(), progress.String()), status != 0
}

// admit keeps out what belongs to a person's terminal. The server may run outside the sandbox that holds its caller.
func (s *toolServer) admit(cmd *cobra.Command) error {
	first, _, _ := strings.Cut(commandName(cmd), " ")
	withheld := []string{
		"hub", "mcp", hookName, keeperName, runnerName, "init", "uninstall", "token", "login", "backup", "restore", "completion", "plugin", "demo", "watch",
	}
	if slices.Contains(withheld, first) {
		return domain.Errorf(domain.Forbidden, "`sinaris %s` is not offered as a tool", first).Next("ask your user to run it in a terminal")
	}
	if givenIn(cmd.Flags())("server") != s.given("server") {
		return domain.Errorf(domain.Forbidden, "a tool cannot choose another Hub").Next("leave --server out")
	}
	return nil
}

// identify finds the caller's session.
func (s *toolServer) identify(ctx context.Context, a *app, cmd *cobra.Command, codexID string) error {
	if err := a.prepare(givenIn(cmd.Flags())); err != nil {
		return err
	}
	shell := hosts.Detect(os.Getenv)
	if codexID != "" {
		shell = hosts.Shell{Host: agent.Codex, SessionID: codexID}
	}
	around := hosts.ConversationsIn(a.home.Data).Around(shell)
	if len(around) > 1 && a.settings.Session == "" {
		return domain.Errorf(domain.Invalid, "%d conversations of this host are at work, and it does not say which one calls", len(around)).
			Next("pass your alias as session; `sinaris agent heartbeat` in your shell gives it").With(domain.Details{Field: "session"})
	}
	if len(around) > 0 {
		shell = around[0].Shell()
		// An editor may start its servers outside the project.
		if a.checkout.ConfigFile == "" {
			a.dir = around[0].Folder
		}
	}
	a.known = &shell
	if shell.SessionID != "" || a.settings.Session != "" {
		return nil
	}
	a.ownSession = s.alias
	return s.register(ctx, a)
}

func (s *toolServer) register(ctx context.Context, a *app) error {
	s.registering.Lock()
	defer s.registering.Unlock()
	if s.isRegistered {
		return nil
	}
	a.withoutSession = true
	_, err := call[agent.Result](ctx, a, client.Post("/sessions", agent.RegisterRequest{Alias: s.alias, Host: a.shell.Host}))
	a.withoutSession, s.isRegistered = false, err == nil
	if domain.CodeOf(err) == domain.Forbidden { // Whoever may only read needs no session.
		a.ownSession, err = "", nil
	}
	return err
}
