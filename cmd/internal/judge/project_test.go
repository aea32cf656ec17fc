package judge_test

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/checks"
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/judge"
	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/worktree"
	"github.com/sinaris/sinaris/domain"
)

// project is a repository whose one commit is the base. Scripts in it have $OUT, a folder outside it.
type project struct {
	t         *testing.T
	root, out string
	request   judge.Request
}

func newProject(t *testing.T, base string) *project {
	t.Helper()
	dir := repo.Resolved(t.TempDir())
	p := &project{t: t, root: filepath.Join(dir, "project"), out: dir}
	commit := p.shIn(dir, "mkdir project; cd project; git init -q --template= -b main\n"+base+
		"\ngit add -A; git -c user.name=a -c user.email=a@example.com commit -qm base --allow-empty; git rev-parse HEAD")
	here, err := repo.Open(p.root)
	require.NoError(t, err)
	here = here.WithEnv(append(here.Environ(), "OUT="+dir))
	pool, err := worktree.Open(config.Home{Worktrees: filepath.Join(dir, "worktrees")}, here, func(string) {})
	require.NoError(t, err)
	p.request = judge.Request{
		Repo: here, Own: here, Base: repo.State{Commit: commit}, Limit: time.Minute, Pool: pool, Memory: judge.MemoryIn(dir),
		IsNew: func(file string) bool { return !strings.HasPrefix(file, "old") }, Show: func(judge.Stage, string) {},
	}
	return p
}

func (p *project) shIn(dir, script string) string {
	p.t.Helper()
	var output strings.Builder
	err := process.Run(p.t.Context(), process.Command{Program: "sh", Args: []string{"-ec", script}, Dir: dir, Stdout: &output, Stderr: &output})
	require.NoError(p.t, err, output.String())
	return strings.TrimSpace(output.String())
}

func (p *project) sh(script string) string {
	p.t.Helper()
	return p.shIn(p.root, script)
}

func (p *project) setUpWith(command string) {
	p.request.Setup = worktree.Setup{Command: command, Run: func(ctx context.Context, tree worktree.Tree) error {
		if run, err := checks.Run(ctx, tree, command, time.Minute); err != nil || run.HasPassed() {
			return err
		}
		return domain.Errorf(domain.Invalid, "the set-up failed")
	}}
}

func (p *project) judge(commands ...string) (judge.Verdict, error) {
	p.request.Checks = commands
	return judge.Judge(p.t.Context(), p.request)
}

// verdict returns "proved", "failed", "refused", or the codes of the doubts.
func (p *project) verdict(commands ...string) (string, judge.Verdict) {
	p.t.Helper()
	verdict, err := p.judge(commands...)
	if domain.CodeOf(err) == domain.ProofRequired {
		return "refused", verdict
	}
	require.NoError(p.t, err)
	switch {
	case !verdict.HasPassed():
		return "failed", verdict
	case len(verdict.Doubts) == 0:
		return "proved", verdict
	}
	return verdict.Doubts.Words(), verdict
}

// stagesOf returns those of the runs that were made, with a ? after one that was remembered.
func stagesOf(verdict judge.Verdict) string {
	return strings.Join(domain.Map(verdict.Trials, func(trial judge.Trial) string {
		return string(trial.Stage) + map[bool]string{true: "?"}[trial.Remembered]
	}), " ")
}

// change is some work on a base, and the verdict that it must get.
type change struct {
	name, work, check, verdict string
}

// judgeEach tries each change in one repository, one after another, as an agent's tries would come.
func judgeEach(t *testing.T, base, check string, changes ...change) {
	t.Helper()
	p := newProject(t, base)
	for _, c := range changes {
		p.sh("git reset -q --hard; git clean -qfdx\n" + c.work)
		got, verdict := p.verdict(cmp.Or(c.check, check))
		assert.Equal(t, c.verdict, got, "%s\n%s\n%+v\n%s", c.name, stagesOf(verdict), verdict.Doubts, verdict.Runs[0].Output)
	}
}
