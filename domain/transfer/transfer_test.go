package transfer_test

import (
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/db/portable"
	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/listing"
	"github.com/sinaris/sinaris/domain/transfer"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

// fixture is an export that the release which began a version wrote. It never changes.
func fixture(tb testing.TB, version int) string {
	tb.Helper()
	content, err := os.ReadFile(fmt.Sprintf("testdata/version-%d.jsonl", version))
	require.NoError(tb, err)
	return string(content)
}

func textOf(t *testing.T) func(transfer.File, error) string {
	t.Helper()
	return func(file transfer.File, err error) string {
		require.NoError(t, err)
		defer file.Close()
		content, err := io.ReadAll(file)
		require.NoError(t, err)
		return string(content)
	}
}

func take(t *testing.T, w *World, text string) (transfer.ImportResult, error) {
	t.Helper()
	return w.Transfers.Import(t.Context(), w.Person, transfer.ImportRequest{Lines: strings.NewReader(text)})
}

func TestTheFixtureOfEveryVersionImports(t *testing.T) {
	t.Parallel()
	for version := 1; version <= transfer.Version; version++ {
		w := New(t)
		result, err := take(t, w, "\ufeff"+strings.ReplaceAll(fixture(t, version), "\n", "\r\n\r\n"))
		require.NoError(t, err)
		assert.Len(t, w.AllTasks(listing.ListRequest{}), result.Created)
		if version == 1 {
			assert.Equal(t, task.Proved, w.Show("T-1").Task.Proof, "a proof from before doubts keeps its label")
		} else {
			assert.Equal(t, task.Weak, w.Show("T-1").Task.Proof)
			assert.Contains(t, textOf(t)(w.Transfers.ExportTasks(t.Context(), w.Person)), ",passes_without_work: the check passes without the work")
		}
		if version == transfer.Version {
			assert.Len(t, result.Records, len(portable.Kinds()), "the fixture has every kind")
			assert.Equal(t, fixture(t, version), textOf(t)(w.Transfers.Export(t.Context(), w.Person)))
		}
	}
}

func TestADamagedExportIsRefusedWithTheCauseAndLeavesNothing(t *testing.T) {
	t.Parallel()
	w, whole := New(t), fixture(t, 1)
	edited := func(old, text string) string {
		require.Contains(t, whole, old)
		return strings.Replace(whole, old, text, 1)
	}
	lines := strings.SplitAfter(whole, "\n")
	for cause, text := range map[string]string{
		"no export of Sinaris": `{"id": "beads-1"}`, "version 99": edited(`"version":1`, `"version":99`), "cut short": strings.Join(lines[:9], ""),
		"not one whole record": whole[:len(whole)/2], "should have": lines[0] + strings.Join(lines[2:], ""), "follows": whole + whole,
		`"token" is no type`: edited(`"type":"counter"`, `"type":"token"`), `no field "user_id"`: edited(`"alias":`, `"user_id":null,"alias":`),
		"criteria of the task": edited(`"criteria":[`, `"criteria":[7,`), "created_at of": edited(`"created_at":"2`, `"created_at":"x`),
		"type dependency cannot be stored": edited(`"depends_on_id":1`, `"depends_on_id":99`), "its text": edited(`"title":"`, `"title":"\u0000`),
		"type event cannot be stored": edited(`"type":"task.claimed","task_id":1`, `"type":"task.claimed","task_id":99`),
		"cannot be of that type":      edited(`"media_type":"text/plain; charset=utf-8"`, `"media_type":"text/html"`),
		"text where a number":         edited(`"session_cost":50`, `"session_cost":"NaN"`), "or a list belongs": edited(`"labels":[]`, `"labels":"{NULL}"`),
		"checkpoint that its run lacks": edited(`"checkpoint":1,`, `"checkpoint":9,`), "not its last one": edited(`"attempt":0,`, `"attempt":3,`),
		"RUN-1 is wrong":    edited(`"needs": ["architect"]`, `"needs": ["planner"]`),
		"there is no doubt": strings.Replace(fixture(t, 2), "passes_without_work", "fine", 1),
		"has no doubts":     edited(`"version":1`, `"version":2`),
		"own ancestor":      strings.Replace(edited(`"parent_id":null`, `"parent_id":2`), `"parent_id":null`, `"parent_id":1`, 1),
	} {
		_, err := take(t, w, text)
		require.ErrorContains(t, err, cause)
		assert.NotEqual(t, domain.Internal, domain.CodeOf(err), cause)
	}

	_, err := w.Transfers.Import(t.Context(), w.Person, transfer.ImportRequest{Lines: strings.NewReader(whole), DryRun: true})
	require.NoError(t, err)
	_, err = take(t, w, whole)
	require.NoError(t, err)
	_, err = take(t, w, whole)
	Refused(t, domain.InvalidTransition, err)
}

func TestAnImportMakesRoomAmongTheSessionsThatAreThere(t *testing.T) {
	t.Parallel()
	w := New(t)
	early := w.Agent("builder")

	_, err := take(t, w, fixture(t, 1))

	require.NoError(t, err)
	assert.NotEqual(t, early.Session.ID, w.As("builder").Session.ID)
}

func TestNoCellOfTheCSVCanRunAsAFormula(t *testing.T) {
	t.Parallel()
	w := New(t)
	cells := map[string]string{
		"=1+1":       "'=1+1",
		"+a":         "'+a",
		"- item":     "'- item",
		"@a":         "'@a",
		"\u200b=1":   "'\u200b=1",
		"a;=1":       "a;'=1",
		`a, "b" = c`: `a, "b" = c`,
	}
	var want []string
	for typed, cell := range cells {
		w.Create(task.CreateRequest{Title: typed, Body: typed})
		want = append(want, cell)
	}

	w.Create(task.CreateRequest{Title: "t", Body: "a\n=1\n- item\n- f(1)"})

	rows, err := csv.NewReader(strings.NewReader(textOf(t)(w.Transfers.ExportTasks(t.Context(), w.Person)))).ReadAll()

	require.NoError(t, err)
	assert.Equal(t, append(want, "t"), domain.Map(rows[1:], func(row []string) string { return row[1] }))
	assert.Equal(t, append(want, "a\n'=1\n- item\n'- f(1)"), domain.Map(rows[1:], func(row []string) string { return row[slices.Index(rows[0], "body")] }))
}

func FuzzReader(f *testing.F) {
	for line := range strings.Lines(fixture(f, 1)) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		r := transfer.NewReader(strings.NewReader(`{"type":"sinaris","version":1}` + "\n" + line))
		kind, _, err := r.Next()
		for kind != "" {
			kind, _, err = r.Next()
		}
		require.NotEqual(t, domain.Internal, domain.CodeOf(err))
	})
}
