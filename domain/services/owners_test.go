package services_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
)

// owners says which package below domain writes which tables. Any package may read any table.
// To change another's rows, call a function of that package inside your transaction.
//
// Outside this rule are db/backup and db/portable, which fill an empty database or workspace, and the library that keeps browser sessions.
var owners = map[string][]string{
	"access":           {"browser_sessions", "devices", "invitations", "login_links", "password_tries", "tokens"},
	"activation":       {"runners", "transcript_requests", "usages"},
	"activation/wakes": {"wakes"},
	"agent":            {"sessions"},
	"approval":         {"approval_chains", "approvals", "votes"},
	"audit":            {"audit_entries"},
	"billing":          {"billing_terms", "payments"},
	"channel":          {"channel_names", "channel_states", "channel_views", "channels", "entries", "entry_marks", "participants", "subscriptions"},
	"decision":         {"decisions"},
	"dispatch":         {"dispatches"},
	"evaluator":        {"evidence", "journey_repairs", "journey_runs", "journey_waivers", "journeys", "reported_contents"},
	"feed":             {"events", "outbox"},
	"memory":           {"memories", "memory_vectors"},
	"pipeline":         {"pipeline_runs", "pipeline_steps"},
	"plan":             {"context_changes", "documents", "milestones", "phases", "proposals", "revisions"},
	"proof":            {"proofs"},
	"store":            {"counters", "receipts"},
	"task":             {"attempt_diffs", "attempts", "dependencies", "task_files", "task_tallies", "tasks"},
	"task/importing":   {"task_sources"},
	"task/landing":     {"landings"},
	"task/rework":      {"task_designs"},
	"team":             {"users"},
	"webhook":          {"deliveries", "webhooks"},
	"workspace":        {"checkouts", "memberships", "workspaces"},
}

// functionOwners names the one caller of each SQL function that has to write several owners' tables in one statement.
var functionOwners = map[string]string{
	"append_entries":   "channel",   // It adds the entries' events to the outbox, so that appending is one round trip.
	"delete_workspace": "workspace", // Foreign keys are checked only once every table's rows have gone.
}

func TestEveryTableHasOneOwner(t *testing.T) {
	t.Parallel()
	tables, _ := schemaOf(t)
	assert.ElementsMatch(t, tables, slices.Concat(slices.Collect(maps.Values(owners))...))
}

func TestAPackageWritesOnlyItsOwnTables(t *testing.T) {
	t.Parallel()
	_, functions := schemaOf(t)
	callers := selectorsByPackage(t)
	writes := 0
	for name, statement := range queries(t) {
		for target, owner := range ownersOfWrites(statement, functions) {
			for _, caller := range callers[name] {
				assert.Equal(t, owner, caller, "package %s calls %s, which writes %s; call a function of package %s", caller, name, target, owner)
				writes++
			}
		}
	}
	assert.Greater(t, writes, 150, "the test no longer finds the writes")
}

func TestWritesAreFoundInCommonTableExpressionsAndFunctions(t *testing.T) {
	t.Parallel()
	functions := map[string]string{"outer_one": "select inner_one()", "inner_one": "DELETE FROM votes", "append_entries": "insert into outbox"}
	statement := `-- update users
		with a as (update tasks t set x = 1), b as (insert into proofs select outer_one() on conflict do update set y = 2)
		select append_entries(null) from sessions for update skip locked`

	want := map[string]string{"tasks": "task", "proofs": "proof", "votes": "approval", "append_entries": "channel"}
	assert.Equal(t, want, ownersOfWrites(statement, functions))
}

var (
	sqlComment = regexp.MustCompile(`--.*`)
	sqlWrite   = regexp.MustCompile(`\b(?:insert\s+into|merge\s+into|delete\s+from|update|truncate(?:\s+table)?)\s+(?:only\s+)?(\w+)`)
	sqlCall    = regexp.MustCompile(`(\w+)\s*\(`)
)

// ownersOfWrites returns the owner of each table that a statement writes, itself or through the given functions.
func ownersOfWrites(statement string, functions map[string]string) map[string]string {
	statement = strings.ToLower(sqlComment.ReplaceAllString(statement, ""))
	found := map[string]string{}
	for _, write := range sqlWrite.FindAllStringSubmatch(statement, -1) {
		for owner, tables := range owners {
			if slices.Contains(tables, write[1]) {
				found[write[1]] = owner
			}
		}
	}
	for _, call := range sqlCall.FindAllStringSubmatch(statement, -1) {
		name := call[1]
		if owner, hasOwner := functionOwners[name]; hasOwner {
			found[name] = owner
		} else if body, isOurs := functions[name]; isOurs {
			others := maps.Clone(functions)
			delete(others, name)
			maps.Copy(found, ownersOfWrites(body, others))
		}
	}
	return found
}

// schemaOf returns the tables of a migrated database, and the definition of each of its functions.
func schemaOf(t *testing.T) (tables []string, functions map[string]string) {
	t.Helper()
	const read = `select
		(select array_agg(tablename::text) from pg_tables where schemaname = current_schema() and tablename <> 'goose_db_version'),
		(select jsonb_object_agg(proname, pg_get_functiondef(oid)) from pg_proc where pronamespace = current_schema()::regnamespace and prokind = 'f')`
	require.NoError(t, dbtest.New(t).QueryRow(t.Context(), read).Scan(&tables, &functions))
	return tables, functions
}

// queries returns the text of each of sqlc's queries, by name.
func queries(t *testing.T) map[string]string {
	t.Helper()
	files, err := filepath.Glob("../../db/query/*.sql")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	byName := map[string]string{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, query := range strings.Split(string(text), "-- name: ")[1:] {
			name, statement, _ := strings.Cut(query, " ")
			byName[name] = statement
		}
	}
	return byName
}

// selectorsByPackage returns, for each name that follows a dot, the packages below domain whose code has it so.
func selectorsByPackage(t *testing.T) map[string][]string {
	t.Helper()
	packages := map[string][]string{}
	err := fs.WalkDir(os.DirFS(".."), ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		syntax, err := parser.ParseFile(token.NewFileSet(), filepath.Join("..", file), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(syntax) {
			if selector, isSelector := node.(*ast.SelectorExpr); isSelector {
				packages[selector.Sel.Name] = append(packages[selector.Sel.Name], path.Dir(file))
			}
		}
		return nil
	})
	require.NoError(t, err)
	return packages
}
