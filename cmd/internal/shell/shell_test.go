package shell_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/cmd/internal/shell"
)

func TestAFailureAnywhereInAPipeFailsIt(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		script, output string
		status         int
	}{
		{"sh -c 'echo a; exit 3' | tail -1", "a\n", 3},
		{"echo a | tail -1", "a\n", 0},
		{"echo a | (cat; exit 4) | cat", "a\n", 4},
		{"exit 3 | grep -v noise | tail", "", 1},
		{"(echo a; exit 3) | grep -v noise | tail", "a\n", 3},
		{"echo a | exit 5", "", 5},
		{"(echo a; exit 3) | grep a", "a\n", 0},
		{"(echo a; exit 3) | cat | head -1", "a\n", 0},
		{"yes | head -1 | cat", "y\n", 0},
		{"false | cat || echo caught", "caught\n", 0},
		{"false | cat; echo on", "on\n", 0},
		{"! false | cat", "", 0},
		{"set -e; { false; echo late; } | cat; echo later", "", 1},
		{"false; echo $? | cat", "1\n", 0},
		{"x=$(false | cat)", "", 1},
		{"if false | cat; then echo yes; else echo no; fi", "no\n", 0},
		{"cat <<E | tr a b\na $((1+1))\nE\necho end", "b 2\nend\n", 0},
		{"echo a | cat - /dev/fd/3 3<<E\nb\nE", "a\nb\n", 0},
		{"exec 9>&1; echo a >&9 | cat", "a\n", 0},
		{"echo a |\n  cat # why\necho 'b | c' \"d | e\"", "a\nb | c d | e\n", 0},
		{`sh -c "false | cat"`, "", 1},
		{`sh -ec 'echo "$0" | cat; false | cat' name`, "name\n", 1},
		{"f() { return 6; }; f 2>&1 | cat >/dev/null", "", 6},
		{"echo a | (", "", 2},
		{"echo a" + strings.Repeat(" | cat", 100), "a\n", 0},
	} {
		output, err := process.Output(t.Context(), process.Command{Program: "sh", Args: []string{"-c", shell.WithPipefail(c.script)}})
		status := 0
		if err != nil {
			exit, hasRun := errors.AsType[*process.ExitError](err)
			require.True(t, hasRun, err)
			status = exit.Status
		}
		assert.Equal(t, []any{c.output, c.status}, []any{string(output), status}, "%s\n%s", c.script, shell.WithPipefail(c.script))
	}
}

func TestEachCommandSaysWhereItRunsAndWhatBecomesOfItsOutput(t *testing.T) {
	t.Parallel()
	const script = `(cd a && ./one | tee log); ./two | tail; test "$(./three)" = 3; ./four >out; diff out b; ./five >log2
		for f in t/*.sh; do ${SH:-sh} "$f"; done`
	found := map[string]shell.Command{}
	for _, command := range shell.Commands(script) {
		found[strings.Join(command.Words, " ")] = command
	}
	assert.Equal(t, "a", found["./one"].Dir)
	assert.Equal(t, ".", found["./two"].Dir)
	for words, output := range map[string]shell.Output{
		"./one": shell.Shown, "./two": shell.Hidden, "./three": shell.Tested, "./four": shell.Tested, "./five": shell.Hidden, "sh t/*.sh": shell.Shown,
	} {
		require.Contains(t, found, words)
		assert.Equal(t, output, found[words].Output, words)
	}
}

func TestOnlyATailThatNothingReadsIsUncut(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "go test 2>&1|cat", shell.Uncut("go test 2>&1 | tail -n 5"))
	for _, script := range []string{"a | tail -1 | grep ok", `test "$(a | tail -1)" = ok`, "a | tail -1 >last", "tail  log", "f() { a | tail -1; }"} {
		assert.Equal(t, script, shell.Uncut(script))
	}
}
