package runner

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
)

// scanInterval is how soon a running runner notices a new checkout. Looking costs no traffic.
const scanInterval = 500 * time.Millisecond

// Runner serves one user's checkouts of one Hub.
type Runner struct {
	Home config.Home
	// Server is the Hub's address as checkouts record it: empty for the home's own.
	Server string
	// Dial is as for a [client.Connection].
	Dial func(ctx context.Context, isAgent bool) (client.Client, error)
	Log  *slog.Logger
}

// ForLocalHub returns the runner that a home's own Hub runs beside itself, at an address.
func ForLocalHub(home config.Home, address string, log *slog.Logger) *Runner {
	return &Runner{Home: home, Log: log, Dial: func(context.Context, bool) (client.Client, error) {
		tokens, err := home.LocalTokens()
		return client.Client{Server: address, Token: tokens.Agent}, err
	}}
}

// Hub returns the runner's connection, with no session. It names a host, so that it counts as an agent whatever its token.
func (r *Runner) Hub() client.Connection {
	return client.Connection{Dial: r.Dial, Host: "runner", IsAgent: true}
}

// Run serves until ctx ends, and then ends and reports what it is running.
func (r *Runner) Run(ctx context.Context) {
	var serving sync.WaitGroup
	defer serving.Wait()
	served := map[uuid.UUID]context.CancelFunc{}
	for err := error(nil); err == nil; err = work.Pause(ctx, scanInterval) {
		workspaces := r.workspaces()
		for _, id := range workspaces {
			if served[id] == nil {
				ctx, stop := context.WithCancel(ctx)
				served[id] = stop
				serving.Go(func() { r.newWorker(id).serve(ctx) })
			}
		}
		for id, stop := range served {
			if !slices.Contains(workspaces, id) {
				stop()
				delete(served, id)
			}
		}
	}
}

// Once wakes the sessions that are due now, waits for them, and returns their wakes.
func (r *Runner) Once(ctx context.Context) ([]activation.Wake, error) {
	workers := domain.Map(r.workspaces(), r.newWorker)
	errs := make([]error, len(workers))
	var serving sync.WaitGroup
	for i, w := range workers {
		serving.Go(func() {
			// A workspace that the Hub no longer has is no reason to fail the others.
			if err := w.serveOnce(ctx); domain.CodeOf(err) != domain.NotFound {
				errs[i] = err
			}
		})
	}
	serving.Wait()
	wakes := []activation.Wake{}
	for _, w := range workers {
		wakes = append(wakes, w.ended...)
	}
	return wakes, errors.Join(errs...)
}

func (r *Runner) workspaces() (ids []uuid.UUID) {
	for _, c := range Enrolled(r.Home, r.Server) {
		if !slices.Contains(ids, c.Workspace) {
			ids = append(ids, c.Workspace)
		}
	}
	return ids
}

// describe reads the settings as they are now, and says what a Hub needs to know of them. While they cannot be used, it refuses every wake.
func (r *Runner) describe() (settings Settings, self activation.Runner, err error) {
	if settings, err = LoadSettings(r.Home); err != nil {
		self.Problem = reasonFrom(err.Error())
	} else {
		self.Hosts, self.Wakers = settings.installed(), settings.Wakers
	}
	self.Name, _ = os.Hostname() // It is only for people to read.
	self.Machine, err = r.Home.Machine()
	return settings, self, err
}

// environment is the runner's own, less whatever names another session or belongs to the Hub.
func (r *Runner) environment(ctx context.Context, workspace uuid.UUID) []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(name, "SINARIS_") || hosts.IsSessionVariable(name)
	})
	env = append(env, "SINARIS_WORKSPACE="+workspace.String())
	if os.Getenv("SINARIS_HOME") != "" {
		env = append(env, "SINARIS_HOME="+r.Home.Data)
	}
	if c, err := r.Hub().Open(ctx); err == nil && r.Server != "" {
		env = append(env, "SINARIS_SERVER="+c.Server, "SINARIS_TOKEN="+c.Token)
	}
	if self, err := os.Executable(); err == nil {
		env = append(env, "PATH="+os.Getenv("PATH")+string(filepath.ListSeparator)+filepath.Dir(self))
	}
	return env
}
