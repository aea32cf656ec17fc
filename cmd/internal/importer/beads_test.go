package importer_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/sinaris/sinaris/cmd/internal/importer"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
)

func parse(t *testing.T, lines ...string) importer.Backlog {
	t.Helper()
	backlog, err := importer.ParseBeads(strings.NewReader(strings.Join(lines, "\n")))
	require.NoError(t, err)
	return backlog
}

// withFields returns the record of an issue that has these fields beside its id and title.
func withFields(t *testing.T, fields string) importing.Record {
	t.Helper()
	return parse(t, `{"id": "a", "title": "t", `+fields+`}`).Records[0]
}

func TestTheFirstMatchingRuleGivesTheStatus(t *testing.T) {
	t.Parallel()
	for fields, want := range map[string]task.Status{
		`"status": "closed", "deleted_at": "2026-01-01", "issue_type": "gate"`: task.Done,
		`"status": "in_progress", "ephemeral": true`:                           task.Deferred,
		`"status": "hooked", "issue_type": "merge-request"`:                    task.Deferred,
		`"status": "blocked"`:                      task.Deferred,
		`"status": "pinned"`:                       task.Deferred,
		`"status": "hooked"`:                       task.InProgress,
		`"status": " In Progress "`:                task.InProgress,
		`"status": "open", "issue_type": "convoy"`: task.Open,
		`"status": "triage"`:                       task.Open,
	} {
		assert.Equal(t, want, withFields(t, fields).Status, fields)
	}
}

func TestOnlyIssuesCountAndTheLastLineForAnIDWins(t *testing.T) {
	t.Parallel()
	backlog := parse(t,
		`{"id": "a", "title": "old"}`,
		`{"_type": "memory", "id": 7, "title": ["not ours"]}`,
		`{"id": "b", "title": "deleted later"}`,
		`{"_type": "issue", "id": "a", "title": "new", "subtasks": [{"id": "c", "title": "ignored"}]}`,
		`{"id": "b", "status": "tombstone"}`,
	)

	require.Len(t, backlog.Records, 1)
	assert.Equal(t, "new", backlog.Records[0].Title)
	assert.Equal(t, "line 4", backlog.Records[0].Place)
}

func TestOnlyBlocksAndTheFirstParentBecomeEdges(t *testing.T) {
	t.Parallel()
	backlog := parse(t, `{"id": "p", "title": "t"}`, `{"id": "q", "title": "t"}`,
		`{"id": "p.1", "title": "t", "dependencies": [{"type": "blocks", "depends_on_id": "x"}, {"type": "blocked-by", "depends_on_id": "p"}, `+
			`{"type": "parent-child", "depends_on_id": "q"}, {"type": "parent-child", "depends_on_id": "p"}]}`)

	assert.Equal(t, "q", backlog.Records[2].Parent)
	assert.Equal(t, []string{"x"}, backlog.Records[2].DependsOn)
	assert.Equal(t, []string{
		"line 3: p.1 has several parents; kept q and dropped p",
		`links of the type "blocked-by" block nothing; 1 kept in the body alone`,
	}, backlog.Warnings)
}

func TestTextBecomesTheBodyAndCriteriaAndNoneIsLost(t *testing.T) {
	t.Parallel()
	listed := withFields(t, `"description": "Why", "design": "How", "notes": "Also", `+
		`"acceptance_criteria": "All of:\n- [ ] one\n  and more\n* two\n10. three"`)
	assert.Equal(t, []task.Criterion{{Text: "one\nand more"}, {Text: "two"}, {Text: "three"}}, listed.Criteria)
	assert.Contains(t, listed.Body, "Why\n\n## Design\n\nHow\n\n## Notes\n\nAlso\n\n## Acceptance criteria\n\nAll of:")

	prose := withFields(t, `"acceptance_criteria": "It works.\nIt is fast."`)
	assert.Equal(t, []task.Criterion{{Text: "It works.\nIt is fast."}}, prose.Criteria)
	assert.Empty(t, prose.Body)
}

func TestAFileAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	t.Parallel()
	const clean = `{"id": "a", "title": "Café", "priority": 1, "created_at": "2026-03-04T09:30:00Z"}` + "\n"
	want := parse(t, clean)
	require.Equal(t, time.Date(2026, 3, 4, 9, 30, 0, 0, time.UTC), want.Records[0].CreatedAt)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)

	variants := []string{"\ufeff" + clean, wide, strings.TrimSpace(clean), clean + "\n  \n"}
	for old, replacements := range map[string][]string{
		"\n":                   {"\r\n"},
		`"title"`:              {`"Title"`},
		": 1,":                 {`: "P1",`, `: "High",`, ": 1.0,"},
		"2026-03-04T09:30:00Z": {"2026-03-04 09:30", "2026/3/4 09:30:00 UTC", "2026-03-04T10:30:00.000+01:00", "2026-03-04 01:30:00 -0800"},
	} {
		for _, replacement := range replacements {
			variants = append(variants, strings.Replace(clean, old, replacement, 1))
		}
	}
	for _, variant := range variants {
		assert.Equal(t, want, parse(t, variant), "%q", variant)
	}
}

func TestAValueThatCannotBeReadIsWarnedOfAndNeverGuessed(t *testing.T) {
	t.Parallel()
	backlog := parse(t, `{"id": "a", "title": "t", "status": "triage", "priority": 9, "created_at": "01/02/2026"}`)

	assert.Len(t, backlog.Warnings, 3)
	assert.Nil(t, backlog.Records[0].Priority)
	assert.Zero(t, backlog.Records[0].CreatedAt)
}

func TestABadLineIsNamedByItsNumberAndCause(t *testing.T) {
	t.Parallel()
	for line, cause := range map[string]string{
		`{"id": "b", "title": "cut`: "is not one whole JSON object",
		`[{"id": "b"}]`:             "is not a JSON object",
		`<<<<<<< HEAD`:              "starts a git conflict",
		`{"title": "t"}`:            `has no "id"`,
		`{"id": "b"}`:               `has no "title"`,
		`{"id": "b", "title": "t", "labels": "text"}`: `has a JSON string for "labels"`,
		"{\"id\": \"b\", \"title\": \"caf\xe9\"}":     "is not UTF-8",
	} {
		_, err := importer.ParseBeads(strings.NewReader(`{"id": "a", "title": "t"}` + "\r\n\r\n" + line))
		refusal := domaintest.Refused(t, domain.Invalid, err)
		assert.Contains(t, refusal.Message, "line 3 "+cause)
		assert.Equal(t, 3, refusal.Details.Line)
	}

	_, err := importer.ParseBeads(strings.NewReader(strings.Repeat("x", 17<<20)))
	domaintest.Refused(t, domain.TooLarge, err)
}
