// Package cli is the command line. Each command builds a request, makes one call to the Hub,
// and prints the answer: as the API's own envelope, or as text for a person.
package cli

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/domain"
)

// Streams are a process's standard input, output and error.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// app is one run of the CLI.
type app struct {
	Streams
	args []string

	// These are set by prepare, once the command line has been understood.
	home     config.Home
	checkout checkout.Checkout
	settings config.Settings
	shell    hosts.Shell
	prepared bool

	// dir stands in for the working folder, and known for what the environment says of the host.
	dir   string
	known *hosts.Shell
	// isTool says that an MCP call is being served, and ownSession is the server's, for a caller that has none.
	isTool     bool
	ownSession string
	// withoutSession keeps calls from naming the command's session. They still count as an agent's.
	withoutSession bool
	// withoutCheckout leaves the checkout's file unread.
	withoutCheckout bool
	// answered says that standard output holds its one JSON value.
	answered bool
	// payloads holds, for each command that takes --stdin, a pointer to what it reads.
	payloads map[*cobra.Command]any
}

// Run carries out a command line, and returns the exit status.
func Run(ctx context.Context, args []string, streams Streams) int {
	a := newApp(args, streams)
	return a.execute(ctx, a.root())
}

func newApp(args []string, streams Streams) *app {
	return &app{Streams: streams, args: args, payloads: map[*cobra.Command]any{}}
}

func (a *app) execute(ctx context.Context, root *cobra.Command) int {
	root.SetArgs(a.args)
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	switch cmd, err := root.ExecuteContextC(ctx); {
	case err == nil:
		return 0
	case cmd.Name() == hookName && !a.isTool:
		return a.excuse(err)
	default:
		return a.fail(cmd, err)
	}
}

// prepare works out where the command runs and with what settings.
func (a *app) prepare(flag func(name string) string) error {
	dir, err := os.Getwd()
	if err != nil {
		return domain.Errorf(domain.Invalid, "the working folder cannot be found: %s", err).Next("change to a folder that exists")
	}
	if a.home, err = config.FindHome(); err != nil {
		return err
	}
	a.shell = a.findShell()
	if !a.withoutCheckout {
		a.checkout = checkout.Find(cmp.Or(a.dir, dir))
	}
	if a.settings, err = config.Load(a.home, a.checkout.ConfigFile, flag); err != nil {
		return err
	}
	a.prepared = true
	if format := a.settings.Format; format != "" && format != textFormat && format != jsonFormat {
		return domain.Errorf(domain.Usage, "there is no format %q", format).Next("set it to text or json")
	}
	return nil
}

// findShell asks what hooks have noted when the host does not name its conversation.
func (a *app) findShell() hosts.Shell {
	if a.known != nil {
		return *a.known
	}
	shell := hosts.Detect(os.Getenv)
	if shell.Host != "" && shell.SessionID == "" {
		if around := hosts.ConversationsIn(a.home.Data).Around(shell); len(around) > 0 {
			return around[0].Shell()
		}
	}
	return shell
}
