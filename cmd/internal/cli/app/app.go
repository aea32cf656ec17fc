// Package app is what every command stands on: its settings, its flags and arguments, its answer and its exit status.
//
// A command is a function of an [App]. It declares its flags, and gives [Runs] two things: what gets its result, and what prints that as text.
// The first is one call of an operation or of a workflow. JSON output and errors need no code of the command's own.
package app

import (
	"cmp"
	"context"
	"io"
	"os"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/connect"
	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/setup"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
)

// Streams are a process's standard input, output and error.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// App is one run of a command line.
type App struct {
	Streams
	Args   []string
	Origin Origin

	// These are set by [App.Prepare], once the command line has been understood.
	work.Env
	Settings config.Settings
	Shell    hosts.Shell
	Dialer   connect.Dialer

	isPrepared bool
	// hasAnswered says that standard output holds its one JSON value.
	hasAnswered bool
	// ignoresCheckout leaves the checkout's file unread.
	ignoresCheckout bool
	// payloads holds, for each command that takes --stdin, a pointer to what it reads.
	payloads map[*cobra.Command]any
	// reporters holds the commands that report their own failures.
	reporters map[*cobra.Command]func(error) int
	telling   sync.Mutex
}

// Origin is what is known of a command line that no one typed in a shell. Each field that is set replaces what the process would find.
type Origin struct {
	// Dir stands in for the working folder, and Shell for what the environment says of the host.
	Dir   string
	Shell *hosts.Shell
	// IsTool says that an MCP call is being served, which always counts as an agent's.
	IsTool bool
	// FallbackSession is for a caller that has no session of its own.
	FallbackSession string
	// ShowStep is told of each check and set-up as it starts.
	ShowStep func(step string)
}

// New returns the run of a command line.
func New(args []string, streams Streams) *App {
	a := &App{Streams: streams, Args: args, payloads: map[*cobra.Command]any{}, reporters: map[*cobra.Command]func(error) int{}}
	a.Frontend = frontend{a}
	return a
}

// Execute carries the command line out, and returns the exit status.
func (a *App) Execute(ctx context.Context, root *cobra.Command) int {
	root.SetArgs(a.Args)
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if report := a.reporters[cmd]; report != nil && !a.Origin.IsTool {
		return report(err)
	}
	return a.fail(cmd, err)
}

// Prepare works out where the command runs, with what settings and as whom. It reads them anew each time.
func (a *App) Prepare(flags *pflag.FlagSet) error {
	dir, err := os.Getwd()
	if err != nil {
		return domain.Errorf(domain.Invalid, "the working folder cannot be found: %s", err).Next("change to a folder that exists")
	}
	if a.Home, err = config.FindHome(); err != nil {
		return err
	}
	if !a.ignoresCheckout {
		a.Checkout = checkout.Find(cmp.Or(a.Origin.Dir, dir))
	}
	given := func(name string) string { return FlagText(flags, name) }
	if a.Settings, err = config.Load(a.Home, a.Checkout.ConfigFile, given); err != nil {
		return err
	}
	a.Shell = a.findShell()
	a.IsOwnCheckout = a.Settings.CheckoutsWorkspace != "" && a.Settings.CheckoutsWorkspace == a.Settings.Workspace
	a.Dialer = connect.Dialer{Home: a.Home, Settings: a.Settings, ConfigFile: a.Checkout.ConfigFile}
	a.Hub = a.connection()
	a.isPrepared = true

	if format := a.Settings.Format; format != "" && format != textFormat && format != jsonFormat {
		return domain.Errorf(domain.Usage, "there is no format %q", format).Next("set it to text or json")
	}
	return nil
}

// findShell asks what hooks have noted when the host does not name its conversation.
func (a *App) findShell() hosts.Shell {
	if a.Origin.Shell != nil {
		return *a.Origin.Shell
	}
	shell := hosts.Detect(os.Getenv)
	if shell.Host != "" && shell.SessionID == "" {
		if around := hosts.ConversationsIn(a.Home.Data).Around(shell); len(around) > 0 {
			return around[0].Shell()
		}
	}
	return shell
}

func (a *App) connection() client.Connection {
	host := string(a.Shell.Host)
	if a.Origin.IsTool {
		host = cmp.Or(host, "mcp") // With any host named, even a personal token acts as an agent.
	}
	return client.Connection{
		Dial:      a.Dialer.Dial,
		Workspace: a.Settings.Workspace,
		Folder:    a.Checkout.Root,
		Session:   cmp.Or(a.Settings.Session, a.Shell.Session(), a.Origin.FallbackSession),
		Host:      host,
		IsAgent:   a.Settings.Session != "" || host != "",
	}
}

// SetupEnv returns what the workflows depend on that look after this machine.
func (a *App) SetupEnv() setup.Env {
	return setup.Env{Env: a.Env, Dialer: a.Dialer, Shell: a.Shell}
}

// IgnoreCheckout is for a command that serves every checkout, and must work in one whose file is broken.
func (a *App) IgnoreCheckout(cmd *cobra.Command) {
	cmd.PreRun = func(*cobra.Command, []string) { a.ignoresCheckout = true }
}
