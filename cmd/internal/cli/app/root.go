package app

import (
	"io"
	"strings"

	"github.com/spf13/cobra"
)

// Root returns the command `sinaris`, with the flags that every command takes and no command below it.
func Root() *cobra.Command {
	root := Group("sinaris", "Track, resume and prove the work of coding agents\n\nOn its own, it says where you stand and what to do next.",
		`sinaris demo
sinaris init
sinaris task create --title "Write the first test"
sinaris task claim`)
	root.SilenceErrors, root.SilenceUsage = true, true
	flags := root.PersistentFlags()
	flags.String("server", "", "the Hub's `URL` (default: the local Hub)")
	flags.String("workspace", "", "a workspace's id or `NAME` (default: this checkout's)")
	flags.String("session", "", "act as the agent session with this id or `ALIAS`")
	ChoiceFlag(root, flags, new(string), "format", "f", "the output's format", textFormat, jsonFormat)
	return root
}

// Tree returns a root that has at least the command that the arguments of an App name.
type Tree func(*App) *cobra.Command

// FirstWord returns the name of the command below the root that a command line calls, or "" if that is not plain to see.
func FirstWord(args []string) string {
	flags := Root().PersistentFlags()
	flags.SetInterspersed(false)
	flags.SetOutput(io.Discard)
	if flags.Parse(args) != nil || flags.ArgsLenAtDash() >= 0 {
		return ""
	}
	return flags.Arg(0)
}

// PathOf returns what is typed after sinaris to call a command.
func PathOf(cmd *cobra.Command) string {
	return strings.TrimSpace(strings.TrimPrefix(cmd.CommandPath(), cmd.Root().Name()))
}
