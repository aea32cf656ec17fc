package portable

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

// leftOut are the tables and columns that no export has, by the reason.
var leftOut = map[string]string{
	"of the Hub, or secret": `audit_entries memberships tokens payments webhooks deliveries votes approvals workspaces.id workspaces.name
		workspaces.is_archived workspaces.created_at`,
	"of a machine": `checkouts runners sessions.host_session_id sessions.registered_from sessions.transcript sessions.folder sessions.machine
		sessions.auto_claim sessions.shares_transcript sessions.claims_from sessions.token_id`,
	"in passing": `receipts landings wakes dispatches transcript_requests sessions.activity sessions.told sessions.reminded usages.wake_id
		participants.held_by`,
	"an agent's leave to redraft, which ends with the move": `tasks.drafters`,
	"worked out again": `outbox task_tallies proofs.id proofs.content usages.id tasks.blocked tasks.stranded
		 channels.last_seq channels.messages proposals.kind phases.kind journeys.kind`,
}

func TestEveryColumnIsExportedOrLeftOutForAReason(t *testing.T) {
	t.Parallel()
	var excused []string
	for _, names := range leftOut {
		excused = append(excused, strings.Fields(names)...)
	}
	rows, _ := dbtest.New(t).Query(t.Context(), `
		select table_name::text, column_name::text from information_schema.columns c join information_schema.tables using (table_schema, table_name)
		where table_schema = current_schema() and table_type = 'BASE TABLE' and is_generated = 'NEVER' and column_name <> 'workspace_id'
			and (table_name = 'workspaces' or table_name in (select table_name from information_schema.columns where column_name = 'workspace_id'))`)
	var table, column string
	seen, err := pgx.ForEachRow(rows, []any{&table, &column}, func() error {
		isCarried := slices.ContainsFunc(Kinds(), func(k Kind) bool {
			return k.Table == table && (slices.Contains(k.Fields(), column) || k.in[column] != "")
		})
		assert.NotEqual(t, isCarried, slices.Contains(excused, table) || slices.Contains(excused, table+"."+column), "%s.%s", table, column)
		return nil
	})
	require.NoError(t, err)
	assert.NotZero(t, seen.RowsAffected())
}
