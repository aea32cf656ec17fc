package services_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/domain/channel"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/webhook"
	"github.com/sinaris/sinaris/domain/workspace"
)

func fill(t *testing.T, w *World, words string) {
	t.Helper()
	w.Milestone("one")
	w.Save(Design("core", "milestone: one", "first", "second first"))
	w.Finish("T-1")
	ann := w.Agent("ann")
	w.Claim(ann, "T-2")
	w.Ask(ann, words)
	w.RunJourney(w.SaveJourney(Journey("main", "", words)), "v1")
	_, err := w.Channels.Append(t.Context(), w.Person, w.Create(task.CreateRequest{Title: words}), channel.AppendRequest{Body: "@ann " + words})
	require.NoError(t, err)
	keyed := store.WithRequest(t.Context(), store.Request{Key: domain.NewID().String(), Digest: []byte("digest")})
	_, err = w.Tasks.Create(keyed, w.Person, task.CreateRequest{Title: words})
	require.NoError(t, err)
	_, err = w.Webhooks.Create(t.Context(), w.Person, webhook.CreateRequest{URL: "https://example.com/" + words})
	require.NoError(t, err)
	require.NotEmpty(t, w.Events(""))
}

func TestAnArchivedWorkspaceCanOnlyBeRead(t *testing.T) {
	t.Parallel()
	w := New(t)
	ann := w.Agent("ann")
	w.Claim(ann, w.Task())
	complete := func() error {
		_, err := w.Lifecycle.Complete(t.Context(), w.As("ann"), "T-1", lifecycle.FinishRequest{Message: Report})
		return err
	}

	_, err := w.Workspaces.Archive(t.Context(), w.Person)
	require.NoError(t, err)

	assert.Contains(t, Refused(t, domain.Forbidden, complete()).Message, "archived")
	_, err = w.Tasks.Show(t.Context(), w.As(""), "T-1")
	require.NoError(t, err)
	_, err = w.Workspaces.Unarchive(t.Context(), w.As(""))
	require.NoError(t, err)
	require.NoError(t, complete())
}

func TestDeletingAWorkspaceLeavesOnlyItsAuditAndSparesOthers(t *testing.T) {
	t.Parallel()
	w := New(t)
	other := w.OtherWorkspace()
	fill(t, w, "doomed")
	fill(t, other, "spared")
	remove := func(name string) error {
		_, err := w.Workspaces.Delete(t.Context(), w.Person, workspace.DeleteRequest{Name: name})
		return err
	}
	Refused(t, domain.InvalidTransition, remove("project"))
	_, err := w.Workspaces.Archive(t.Context(), w.Person)
	require.NoError(t, err)
	Refused(t, domain.Invalid, remove("Project"))
	require.True(t, dbtest.Holds(t, w.Pool, "doomed"))

	require.NoError(t, remove("project"))

	assert.False(t, dbtest.Holds(t, w.Pool, "doomed"))
	_, err = w.Workspaces.Enter(t.Context(), w.Person, w.Person.Workspace.ID.String())
	assert.Equal(t, domain.NoSuchWorkspace(), err)
	other.Task()
	assert.Len(t, other.Events(feed.TaskCreated), 5)
	assert.Len(t, other.Audited("workspace.deleted"), 1)
	_, err = w.Audit.Verify(t.Context(), other.Person, audit.VerifyRequest{})
	require.NoError(t, err)
}
