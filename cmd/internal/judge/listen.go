package judge

import (
	"context"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sinaris/sinaris/cmd/internal/checks"
	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/cmd/internal/shell"
	"github.com/sinaris/sinaris/cmd/internal/testreport"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
)

// helped is a copy whose variables have runners say more, and keep Python to the copy's own code.
type helped struct {
	*worktree.Copy
	variables []string
}

func (h helped) Environ() []string {
	return append(h.Copy.Environ(), h.variables...)
}

// listen runs a command, and returns what its runners have said. Output that another command reads is left as it is, and is not trusted to be whole.
func (c *checkCase) listen(ctx context.Context, clean *worktree.Copy, m manner, command string, limit time.Duration) (proof.Run, testreport.Report, error) {
	place, start := helped{Copy: clean}, time.Now()
	isVerbose := !m.isPlain && !c.split.HidesOutput && c.hasFile("go.mod")
	reader := testreport.NewReader(clean.Top(), isVerbose && c.split.RunsGoTest)
	if isVerbose {
		place.variables = append(place.variables, "GOFLAGS="+strings.TrimSpace(c.goFlags()+" -test.v=true"))
	}
	stopReading := func() {}
	if !m.isPlain {
		pipe, stop, err := readJUnitFrom(reader)
		if err != nil {
			return proof.Run{}, testreport.Report{}, err
		}
		stopReading = stop
		options := strings.TrimSpace(valueIn(clean, "PYTEST_ADDOPTS") + " --junitxml='" + pipe + "'")
		place.variables = slices.Concat(place.variables, []string{"PYTEST_ADDOPTS=" + options}, c.pythonPath(clean))
	}
	var watcher io.Writer = reader
	if isCut := m.isPlain && shell.Uncut(command) != command; c.split.HidesOutput || isCut {
		watcher = io.Discard
	}
	run, err := checks.RunWatched(ctx, place, outspoken(c.movedTo(clean.Top(), command), m), limit, watcher)
	stopReading()
	if err != nil {
		return run, testreport.Report{}, err
	}
	if !reader.Report().IsWhole {
		readJUnitFiles(ctx, clean, reader, start)
	}
	report := reader.Report()
	return run, report, redactNames(report.Tests)
}

// redactNames is needed because a test's name may be made of its input, and goes into doubts and the memory.
func redactNames(tests []testreport.Test) error {
	names := domain.Map(tests, func(t testreport.Test) string { return domain.OneLine(t.Name) })
	redacted, err := secrets.Redact(strings.Join(names, "\n"), os.Environ())
	for i, name := range strings.Split(redacted, "\n") {
		if err == nil && i < len(tests) {
			tests[i].Name = name
		}
	}
	return err
}

// movedTo returns a command in which the absolute path of the author's tree is another. Otherwise every run would be in that tree.
func (j *judgement) movedTo(top, command string) string {
	for _, own := range domain.Distinct([]string{j.Repo.Top(), repo.Resolved(j.Repo.Top())}) {
		whole := regexp.MustCompile(`(^|[^\w./-])` + regexp.QuoteMeta(strings.ToValidUTF8(own, "")) + `($|[^\w.-])`)
		command = whole.ReplaceAllString(command, "${1}"+strings.ReplaceAll(top, "$", "$$")+"${2}")
	}
	return command
}

// outspoken returns a command that says all that its runner does, unless it is to be plain: with no tail, and with Cargo's names for its tests.
func outspoken(command string, m manner) string {
	if m.isPlain {
		return command
	}
	return shell.Without(shell.Uncut(command), func(c shell.Command) []bool {
		isCargoTest := c.Output == shell.Shown && c.Words[0] == "cargo" && slices.Contains(c.Words, "test")
		return domain.Map(c.Words, func(word string) bool { return !isCargoTest || (word != "-q" && word != "--quiet") })
	})
}

// hasFile reports whether the result has a file of some name, in any folder.
func (j *judgement) hasFile(name string) bool {
	for file := range j.change.Result.Entries {
		if path.Base(file) == name {
			return true
		}
	}
	return false
}

// pythonPath puts the copy before an editable install, which would have each run test the author's own tree.
func (j *judgement) pythonPath(clean *worktree.Copy) []string {
	var folders []string
	for file := range j.change.Result.Entries {
		if name := path.Base(file); (name == "pyproject.toml" || name == "setup.py") && strings.Count(strings.TrimPrefix(file, j.Repo.Prefix()), "/") <= 2 {
			project := filepath.Join(clean.Top(), path.Dir(file))
			folders = append(folders, filepath.Join(project, "src"), project)
		}
	}
	if len(folders) == 0 {
		return nil
	}
	slices.Sort(folders)
	folders = slices.Concat(filepath.SplitList(valueIn(clean, "PYTHONPATH")), slices.Compact(folders))
	return []string{"PYTHONPATH=" + strings.Join(folders, string(filepath.ListSeparator))}
}

// readJUnitFrom returns a named pipe whose JUnit XML goes to reader. Unlike a file, it keeps what each of several runners writes.
func readJUnitFrom(reader *testreport.Reader) (pipe string, stop func(), err error) {
	folder, err := os.MkdirTemp("", "sinaris-report-")
	if err != nil {
		return "", nil, err
	}
	defer func() {
		if err != nil {
			_ = os.RemoveAll(folder) // The first failure is the one to report.
		}
	}()
	pipe = filepath.Join(folder, "junit.xml")
	if err := unix.Mkfifo(pipe, 0o600); err != nil {
		return "", nil, err
	}
	// While this end is open, the other does not end between two writers.
	keeper, err := os.OpenFile(pipe, os.O_RDWR, 0)
	if err != nil {
		return "", nil, err
	}
	documents, err := os.Open(pipe)
	if err != nil {
		_ = keeper.Close()
		return "", nil, err
	}
	var reading sync.WaitGroup
	reading.Go(func() {
		reader.ReadJUnit(documents)
		_, _ = io.Copy(io.Discard, documents) // A writer must not wait for us.
	})
	return pipe, func() {
		_ = keeper.Close()
		_ = documents.SetReadDeadline(time.Now().Add(time.Second)) // A daemon that has left the check's group may hold it open.
		reading.Wait()
		_ = documents.Close()
		_ = os.RemoveAll(folder)
	}, nil
}

// readJUnitFiles takes in the reports that a run has left in a copy, as Maven's and Gradle's do. One that cannot be read adds nothing.
func readJUnitFiles(ctx context.Context, clean *worktree.Copy, reader *testreport.Reader, start time.Time) {
	const clockStep = 20 * time.Millisecond
	listed, _ := clean.Git(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude=TEST-*.xml", "--exclude=*junit*.xml",
		"--exclude=*report*.xml", "--exclude=*results*.xml")
	for _, name := range repo.Records(listed) {
		full := filepath.Join(clean.Top(), name)
		if repo.ChangedAt(full).Before(start.Add(-clockStep)) {
			continue
		}
		if file, err := os.Open(full); err == nil {
			reader.ReadJUnit(file)
			_ = file.Close()
		}
	}
}

func valueIn(place checks.Place, name string) (value string) {
	for _, variable := range place.Environ() {
		if own, isIt := strings.CutPrefix(variable, name+"="); isIt {
			value = own
		}
	}
	return value
}

// toolVariables returns those that decide which programs run, and which of their tests.
func toolVariables(place checks.Place) []string {
	names := []string{"PATH", "GOFLAGS", "GOTOOLCHAIN", "PYTEST_ADDOPTS", "PYTHONPATH", "VIRTUAL_ENV", "NODE_OPTIONS", "RUSTFLAGS", "CI"}
	for i, name := range names {
		names[i] = strings.ReplaceAll(valueIn(place, name), place.Root(), ".")
	}
	return names
}

// goFlagsOf asks Go, since the variable would replace what `go env -w` has set.
func goFlagsOf(ctx context.Context, place checks.Place) string {
	command := process.Command{Program: "go", Args: []string{"env", "GOFLAGS"}, Dir: "/", Env: append(place.Environ(), "GOTOOLCHAIN=local")}
	flags, _ := process.Output(ctx, command) // With no Go there are none.
	return strings.TrimSpace(string(flags))
}

// makeRoot is for a checkout in a folder that the content has no file in.
func makeRoot(clean *worktree.Copy) error {
	return os.MkdirAll(clean.Root(), 0o700)
}
