package upgrade_test

import (
	"archive/zip"
	"context"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/backup"
	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/domain/services"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/listing"
	"github.com/sinaris/sinaris/domain/webhook"
	"github.com/sinaris/sinaris/migrations"
)

// droppedColumns are those that a migration has removed on purpose, each with the reason why nothing is lost.
var droppedColumns = map[string]string{
	"deliveries.is_queued": "a pending delivery is its own place in the queue",
	"deliveries.round":     "it only told one job of a delivery from the next",
}

func TestABackupRestoresWholeAndWorkGoesOn(t *testing.T) {
	t.Parallel()
	forEachRelease(t, func(t *testing.T, r release) { //nolint:thelper // It is the test's body.
		hub := restore(t, r)

		// The steps share one restore, and the first must see it untouched.
		t.Run("every row is as it was", hub.hasEveryRow)
		t.Run("later migrations are applied", hub.hasEveryMigration)
		t.Run("its password and its audit log hold", hub.keepsItsSecrets)
		t.Run("its token can read every task and add one", hub.takesWork)
		t.Run("a pending delivery is sent", hub.sendsWhatWasPending)
	})
}

// restoredHub is the current code over a release's backup.
type restoredHub struct {
	services.Set
	release release
	pool    *pgxpool.Pool
}

func noProgress(int64) func(int) { return func(int) {} }

func restore(t *testing.T, r release) restoredHub {
	t.Helper()
	archive, err := backup.Open(r.path("hub.backup"))
	require.NoError(t, err)
	defer archive.Close()
	pool := dbtest.Open(t, dbtest.EmptyURL(t))
	require.NoError(t, archive.Verify(noProgress))
	require.NoError(t, archive.Restore(t.Context(), pool, migrations.Files, noProgress))
	return restoredHub{Set: services.New(store.New(pool, time.Now), slog.New(slog.DiscardHandler)), release: r, pool: pool}
}

// admin returns the actor of the release's token, inside its workspace.
func (h restoredHub) admin(t *testing.T) domain.Actor {
	t.Helper()
	actor, err := h.Access.Authenticate(t.Context(), h.release.Token)
	require.NoError(t, err)
	actor, err = h.Workspaces.Enter(t.Context(), actor, h.release.Workspace)
	require.NoError(t, err)
	return actor
}

func (h restoredHub) hasEveryRow(t *testing.T) {
	archive, err := backup.Open(h.release.path("hub.backup"))
	require.NoError(t, err)
	defer archive.Close()
	files, err := zip.OpenReader(h.release.path("hub.backup"))
	require.NoError(t, err)
	defer files.Close()

	for _, table := range archive.Tables {
		text, err := fs.ReadFile(files, "tables/"+table.Name)
		require.NoError(t, err)
		columns, rows := withoutDroppedColumns(table, string(text))
		assert.ElementsMatch(t, rows, h.rowsOf(t, table.Name, columns), table.Name)
		if table.Name != "outbox" {
			assert.NotEmpty(t, rows, "the fixture should have rows of %s", table.Name)
		}
	}
}

// withoutDroppedColumns returns the columns of a table that still exist, and the lines of its backup with only those.
func withoutDroppedColumns(table backup.Table, text string) (columns, rows []string) {
	keep := func(cells []string) (kept []string) {
		for i, cell := range cells {
			if droppedColumns[table.Name+"."+table.Columns[i]] == "" {
				kept = append(kept, cell)
			}
		}
		return kept
	}
	for line := range strings.Lines(text) {
		cells := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		rows = append(rows, strings.Join(keep(cells), "\t")+"\n")
	}
	return keep(table.Columns), rows
}

// rowsOf returns some columns of a table in the text form of COPY, as a backup has them.
func (h restoredHub) rowsOf(t *testing.T, table string, columns []string) []string {
	t.Helper()
	quoted := domain.Map(columns, func(column string) string { return pgx.Identifier{column}.Sanitize() })
	var text strings.Builder
	require.NoError(t, pgx.BeginFunc(t.Context(), h.pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(t.Context(), "set local timezone = 'UTC'; set local datestyle = 'ISO, YMD'"); err != nil {
			return err
		}
		_, err := tx.Conn().PgConn().CopyTo(t.Context(), &text, "copy (select "+strings.Join(quoted, ", ")+" from "+table+") to stdout")
		return err
	}))
	return slices.Collect(strings.Lines(text.String()))
}

func (h restoredHub) hasEveryMigration(t *testing.T) {
	names, err := fs.Glob(migrations.Files, "*.sql")
	require.NoError(t, err)
	var applied int
	require.NoError(t, h.pool.QueryRow(t.Context(), "select count(*) from goose_db_version where version_id > 0").Scan(&applied))
	assert.Equal(t, len(names), applied)
}

func (h restoredHub) keepsItsSecrets(t *testing.T) {
	_, err := h.Access.SignInWithPassword(t.Context(), h.release.Email, h.release.Password)
	require.NoError(t, err)
	_, err = h.Audit.Verify(t.Context(), h.admin(t), audit.VerifyRequest{Head: h.release.AuditHead})
	require.NoError(t, err)
}

func (h restoredHub) takesWork(t *testing.T) {
	ctx, admin := t.Context(), h.admin(t)
	tasks, err := h.Listing.List(ctx, admin, listing.ListRequest{})
	require.NoError(t, err)
	require.NotEmpty(t, tasks.Items)
	for _, summary := range tasks.Items {
		_, err := h.Tasks.Show(ctx, admin, summary.ID.String())
		require.NoError(t, err)
	}

	created, err := h.Tasks.Create(ctx, admin, task.CreateRequest{Title: "After the upgrade"})

	require.NoError(t, err)
	assert.EqualValues(t, len(tasks.Items)+1, created.Task.ID)
	// A backup has no tallies, so this shows that a restore makes them again.
	counts, err := h.Listing.Count(ctx, admin)
	require.NoError(t, err)
	var total int64
	for _, count := range counts {
		total += count
	}
	assert.EqualValues(t, created.Task.ID, total)
}

func (h restoredHub) sendsWhatWasPending(t *testing.T) {
	admin := h.admin(t)
	before, err := h.Webhooks.Deliveries(t.Context(), admin, h.release.PendingWebhook, domain.Page{})
	require.NoError(t, err)
	pending := before.Items[0]
	require.Equal(t, webhook.Pending, pending.Status)
	// The fixture's own addresses lead to no server of ours.
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()
	_, err = h.pool.Exec(t.Context(), "update webhooks set url = $1", receiver.URL)
	require.NoError(t, err)

	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	options := webhook.Options{
		Hub: &url.URL{Scheme: "https", Host: "hub.example.com"}, Allowed: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}, Log: slog.New(slog.DiscardHandler),
	}
	running.Go(func() { assert.NoError(t, h.Webhooks.Run(ctx, domain.Hub(), options)) })

	require.EventuallyWithT(t, func(t *assert.CollectT) {
		after, err := h.Webhooks.Deliveries(ctx, admin, h.release.PendingWebhook, domain.Page{})
		require.NoError(t, err)
		sent := after.Items[len(after.Items)-len(before.Items)]
		assert.Equal(t, webhook.Delivered, sent.Status)
		assert.Equal(t, pending.Tries+1, sent.Tries)
	}, time.Minute, 20*time.Millisecond)
}
