// Package domaintest builds the services over a real database of their own, with a clock that tests move.
package domaintest

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/services"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/listing"
	"github.com/sinaris/sinaris/domain/team"
	"github.com/sinaris/sinaris/domain/workspace"
)

// Report is a message that completes or fails a task.
const Report = "Criteria: checked\nRisk: none"

// World is a Hub's services, and one workspace in it.
type World struct {
	services.Set
	Pool  *pgxpool.Pool
	Store *store.Store
	// Person is the Hub's owner, inside the workspace.
	Person domain.Actor

	tb     testing.TB
	offset *atomic.Int64
}

// New returns a world whose clock runs at the real pace, plus what [World.Advance] adds.
func New(tb testing.TB) *World {
	tb.Helper()
	w := &World{tb: tb, Pool: dbtest.Borrow(tb), offset: new(atomic.Int64)}
	w.Store = store.New(w.Pool, func() time.Time { return time.Now().Add(time.Duration(w.offset.Load())) })
	w.Set = services.New(w.Store, slog.New(slog.DiscardHandler))
	var err error
	w.Person, err = w.Access.EnsureOwner(tb.Context(), domain.Hub(), "owner")
	require.NoError(tb, err)
	return w.OtherWorkspace()
}

// OtherWorkspace returns the same Hub and person, in a new workspace.
func (w *World) OtherWorkspace() *World {
	w.tb.Helper()
	created, err := w.Workspaces.Create(w.tb.Context(), w.Person, workspace.CreateRequest{Name: "project"})
	require.NoError(w.tb, err)
	other := *w
	other.Person, err = w.Workspaces.Enter(w.tb.Context(), w.Person, created.Workspace.ID.String())
	require.NoError(w.tb, err)
	return &other
}

// Outsider returns another user of the Hub, who is a member of nothing.
func (w *World) Outsider() domain.Actor {
	w.tb.Helper()
	return w.user("outsider")
}

func (w *World) user(name string) domain.Actor {
	w.tb.Helper()
	created, err := w.Team.CreateUser(w.tb.Context(), w.Person, team.UserRequest{Email: name + "@example.com"})
	if domain.CodeOf(err) == domain.IDConflict {
		created, err = w.Team.CreateUser(w.tb.Context(), w.Person, team.UserRequest{Email: name + "@" + domain.NewID().String() + ".example.com"})
	}
	require.NoError(w.tb, err)
	return domain.Actor{Kind: domain.Person, UserID: created.User.ID, UserName: created.User.Name}
}

// Member returns another user, inside the workspace.
func (w *World) Member(name string) domain.Actor {
	w.tb.Helper()
	return w.WithRole(name, domain.Member)
}

// WithRole is [World.Member] with any role. The address is NAME@example.com.
func (w *World) WithRole(name string, role domain.Role) domain.Actor {
	w.tb.Helper()
	member := w.user(name)
	_, err := w.Team.AddMember(w.tb.Context(), w.Person, team.MemberRequest{Email: member.UserID.String(), Role: role})
	require.NoError(w.tb, err)
	member, err = w.Workspaces.Enter(w.tb.Context(), member, w.Person.Workspace.ID.String())
	require.NoError(w.tb, err)
	return member
}

// RunFeed numbers events and wakes followers in the background, until the test ends.
func (w *World) RunFeed() {
	ctx, stop := context.WithCancel(w.tb.Context())
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(w.tb, w.Feed.Run(ctx, domain.Hub())) })
	w.tb.Cleanup(func() {
		stop()
		running.Wait()
	})
}

// Advance moves the clock on.
func (w *World) Advance(by time.Duration) {
	w.offset.Add(int64(by))
}

// Agent registers a session, and returns the actor for it.
func (w *World) Agent(alias string) domain.Actor {
	w.tb.Helper()
	_, err := w.Sessions.Register(w.tb.Context(), w.Person, agent.RegisterRequest{Alias: alias})
	require.NoError(w.tb, err)
	return w.As(alias)
}

// As begins a call by a session, as a request would: it renews the lease. An empty alias is the person's own.
func (w *World) As(alias string) domain.Actor {
	w.tb.Helper()
	actor, err := w.Workspaces.Enter(w.tb.Context(), w.Person, w.Person.Workspace.ID.String())
	require.NoError(w.tb, err)
	actor, err = w.Sessions.Attach(w.tb.Context(), actor, alias)
	require.NoError(w.tb, err)
	return actor
}

// Task creates a task that depends on the given ones, and returns its id.
func (w *World) Task(dependsOn ...string) string {
	w.tb.Helper()
	return w.Create(task.CreateRequest{Title: "a task", DependsOn: dependsOn})
}

// Child creates a task under a parent, and returns its id.
func (w *World) Child(parent string) string {
	w.tb.Helper()
	return w.Create(task.CreateRequest{Title: "a child", Parent: parent})
}

// Create creates a task, and returns its id.
func (w *World) Create(request task.CreateRequest) string {
	w.tb.Helper()
	created, err := w.Tasks.Create(w.tb.Context(), w.Person, request)
	require.NoError(w.tb, err)
	return created.Task.ID.String()
}

// Show returns a task as it stands.
func (w *World) Show(id string) task.Detail {
	w.tb.Helper()
	detail, err := w.Tasks.Show(w.tb.Context(), w.Person, id)
	require.NoError(w.tb, err)
	return detail
}

// Claim has an actor claim a task, or the next if id is empty.
func (w *World) Claim(actor domain.Actor, id string) task.Task {
	w.tb.Helper()
	claimed, err := w.Lifecycle.Claim(w.tb.Context(), actor, lifecycle.ClaimRequest{Task: id})
	require.NoError(w.tb, err)
	return claimed.Task
}

// Finish has a session of its own claim and complete a task.
func (w *World) Finish(id string) lifecycle.FinishResult {
	w.tb.Helper()
	finisher := w.Agent("finisher")
	w.Claim(finisher, id)
	return w.Complete(finisher, id)
}

// AllTasks returns every task that a request selects, across pages.
func (w *World) AllTasks(request listing.ListRequest) []task.Summary {
	w.tb.Helper()
	return all(w.tb, request.Limit, func(page domain.Page) (domain.List[task.Summary], error) {
		request.Page = page
		return w.Listing.List(w.tb.Context(), w.Person, request)
	})
}

// Events returns the workspace's events of one type, or all of them if that is empty.
func (w *World) Events(ofType feed.Type) (events []feed.Event) {
	w.tb.Helper()
	for _, event := range all(w.tb, domain.MaxPageSize, func(page domain.Page) (domain.List[feed.Event], error) {
		return w.Feed.List(w.tb.Context(), w.Person, feed.ListRequest{Page: page})
	}) {
		if ofType == "" || event.Type == ofType {
			events = append(events, event)
		}
	}
	return events
}

func all[T any](tb testing.TB, limit int, list func(domain.Page) (domain.List[T], error)) (items []T) {
	tb.Helper()
	for cursor := new(""); cursor != nil; {
		page, err := list(domain.Page{Limit: limit, Cursor: *cursor})
		require.NoError(tb, err)
		items, cursor = append(items, page.Items...), page.NextCursor
	}
	return items
}
