package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/mcpcmd"
)

func TestEachCommandHasTheNameThatItIsListedUnder(t *testing.T) {
	t.Parallel()
	for _, s := range sections() {
		for _, c := range s.commands {
			assert.Equal(t, c.name, c.build(app.New(nil, app.Streams{})).Name())
		}
	}
}

func TestACommandLineBuildsOnlyTheCommandThatItNames(t *testing.T) {
	t.Parallel()
	built := func(line string) int { return len(tree(app.New(strings.Fields(line), app.Streams{})).Commands()) }
	all := built("")
	require.Greater(t, all, 50)

	for _, line := range []string{"task claim", "-f json task claim", "--session=status --workspace hub task", "task --help"} {
		assert.Equal(t, 1, built(line), line)
	}
	for _, line := range []string{"meta list", "help task", "tsak", "--help", "--nonsense task", "-- task", "__complete task"} {
		assert.Equal(t, all, built(line), line)
	}
}

// A new command fails this until someone has decided whether an agent's host may run it.
func TestEveryCommandIsOfferedAsAToolOrKeptForAPerson(t *testing.T) {
	t.Parallel()
	kept := []string{
		"hub", "mcp", "hook", "keep-lease", "runner", "init", "uninstall", "token", "login",
		"backup", "restore", "completion", "plugin", "demo", "watch", "prove",
	}
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		path := app.PathOf(cmd)
		first, _, _ := strings.Cut(path, " ")
		assert.Equal(t, !slices.Contains(kept, first), mcpcmd.IsOffered(path), path)
		for _, below := range cmd.Commands() {
			visit(below)
		}
	}
	root := tree(app.New(nil, app.Streams{}))
	root.InitDefaultHelpCmd()
	visit(root)

	assert.False(t, mcpcmd.IsOffered("task unheard-of"))
	assert.False(t, mcpcmd.IsOffered("unheard-of"))
}
