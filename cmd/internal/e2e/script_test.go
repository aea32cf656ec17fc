package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/plan/document"
)

// TestTranscripts runs each file of testdata/scripts in a new home, with no Hub running yet.
func TestTranscripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "scripts"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".home")
			env.Setenv("PATH", bin+":"+os.Getenv("PATH"))
			env.Setenv("HOME", home)
			env.Setenv("SINARIS_HOME", home)
			env.Setenv("SINARIS_LISTEN", "127.0.0.1:0")
			env.Vars = append(env.Vars, onlyProvider, runMark())
			env.Setenv("SINARIS_DATABASE_URL", dbtest.MigratedURL(t))
			stop := exec.CommandContext(t.Context(), filepath.Join(bin, "sinaris"), "hub", "stop")
			stop.Env, stop.Dir = []string{"SINARIS_HOME=" + home}, env.WorkDir
			env.Defer(func() {
				if err := stop.Run(); err != nil {
					env.T().Fatal(err)
				}
			})
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "capture": capture, "sample": sample, "edit": edit},
	})
}

// exits STATUS COMMAND... runs a command that must end with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		status = err.Error()
	}
	if want, _ := strconv.Atoi(args[0]); status != "exit status "+strconv.Itoa(want) {
		ts.Fatalf("got %s, want exit status %d", status, want)
	}
}

// capture NAME PATTERN sets a variable to what the pattern's group matches in the last standard output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// sample FOLDER makes a copy of the sample project.
func sample(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[0]), domaintest.Sample()))
}

// edit FILE OLD NEW replaces some text of a file.
func edit(ts *testscript.TestScript, _ bool, args []string) {
	edited := domaintest.Edited(document.File{Path: args[0], Content: ts.ReadFile(args[0])}, args[1:]...)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(edited.Content), 0o644))
}
