// Package worktest gives a test of workflows a real repository, tied to the workspace of a Hub in the same process.
// A package that uses it calls dbtest.Main from its TestMain.
package worktest

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/hubtest"
	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Project is a repository with one commit on main, on a machine of its own.
type Project struct {
	*hubtest.Hub
	// Owner acts as the workspace's owner, in the main checkout.
	Owner work.Env

	tb       testing.TB
	frontend *frontend
}

// New returns a project whose Hub serves until the test ends.
func New(tb testing.TB) *Project {
	tb.Helper()
	hub, root, home := hubtest.Start(tb), filepath.Join(repo.Resolved(tb.TempDir()), "project"), tb.TempDir()
	_, err := checkout.Checkout{Root: root}.Bind(uuid.MustParse(hub.WorkspaceID), "")
	require.NoError(tb, err)

	p := &Project{Hub: hub, tb: tb, frontend: new(frontend)}
	dial := func(_ context.Context, isAgent bool) (client.Client, error) {
		return client.Client{Server: p.URL, Token: hub.Tokens.For(isAgent)}, nil
	}
	p.Owner = work.Env{
		Hub:           client.Connection{Dial: dial, Workspace: hub.WorkspaceID},
		Checkout:      checkout.Find(root),
		IsOwnCheckout: true,
		Home:          config.Home{Config: home, Data: home, Cache: home, Worktrees: filepath.Join(home, "worktrees")},
		Frontend:      p.frontend,
	}
	p.Sh(root, "git init -q -b main; git config user.name a; git config user.email a@example.com; git add -A; git commit -qm first")
	return p
}

// Root returns the main checkout's.
func (p *Project) Root() string {
	return p.Owner.Checkout.Root
}

// Session registers an agent session, and returns an environment that acts as it.
func (p *Project) Session(alias string) work.Env {
	p.tb.Helper()
	registered, err := ops.AgentRegister.Call(p.tb.Context(), p.Owner.Hub, agent.RegisterRequest{Alias: alias})
	require.NoError(p.tb, err)
	return p.Owner.As(registered.Session.ID)
}

// From returns an environment for commands that are run in another folder.
func From(dir string, env work.Env) work.Env {
	env.Checkout = checkout.Find(dir)
	return env
}

// Commit runs a script in a folder, and commits all that it has changed.
func (p *Project) Commit(dir, script string) {
	p.tb.Helper()
	p.Sh(dir, script+"\ngit add -A; git commit -qm 'feat: work'")
}

// SetUpWith commits a setup_command on main, and trusts it.
func (p *Project) SetUpWith(command string) {
	p.tb.Helper()
	_, err := p.Owner.Checkout.Set(config.SetupKey, command)
	require.NoError(p.tb, err)
	work.TrustTyped(p.tb.Context(), p.Owner, []string{command})
	p.Commit(p.Root(), "")
}

// TypeTask creates a task on this machine, so that its checks are trusted here, and returns its id.
func (p *Project) TypeTask(checks ...string) string {
	p.tb.Helper()
	created, err := work.CreateTask(p.tb.Context(), p.Owner, task.CreateRequest{Title: "A task", Criteria: domain.Map(checks, task.CriterionOf)})
	require.NoError(p.tb, err)
	return created.Task.ID.String()
}

// Sh runs a script in a folder, and returns its output.
func (p *Project) Sh(dir, script string) string {
	p.tb.Helper()
	var output strings.Builder
	err := process.Run(p.tb.Context(), process.Command{Program: "sh", Args: []string{"-ec", script}, Dir: dir, Stdout: &output, Stderr: &output})
	require.NoError(p.tb, err, output.String())
	return strings.TrimSpace(output.String())
}

// Warnings returns all that workflows have warned of.
func (p *Project) Warnings() []string {
	p.frontend.mutex.Lock()
	defer p.frontend.mutex.Unlock()
	return slices.Clone(p.frontend.warnings)
}

type frontend struct {
	work.Unattended
	mutex    sync.Mutex
	warnings []string
}

func (f *frontend) Warn(warning string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.warnings = append(f.warnings, warning)
}
