package taskcmd

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain/task"
)

func TestChecksFindTheirCriteria(t *testing.T) {
	t.Parallel()
	for flags, want := range map[string][]task.Criterion{
		"--criterion A --check a --criterion B --check b": {{Text: "A", Check: "a"}, {Text: "B", Check: "b"}},
		"--criterion A --criterion B --check a --check b": {{Text: "A", Check: "a"}, {Text: "B", Check: "b"}},
		"--check a --criterion A":                         {{Text: "A", Check: "a"}},
		"--criterion A --criterion B --check b":           {{Text: "A"}, {Text: "B", Check: "b"}},
		"--criterion A --check a --check b":               {{Text: "A", Check: "a"}, task.CriterionOf("b")},
		"--check a":                                       {task.CriterionOf("a")},
	} {
		var criteria []task.Criterion
		cmd := new(cobra.Command)
		criteriaFlags(cmd, &criteria)
		require.NoError(t, cmd.ParseFlags(strings.Fields(flags)))
		assert.Equal(t, want, criteria, flags)
	}
}
