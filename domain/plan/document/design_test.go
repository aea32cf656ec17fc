package document_test

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/rework"
)

var countWords = SampleFile("phases/count-words")

func clean(tb testing.TB, files ...document.File) document.Files {
	tb.Helper()
	cleaned, err := document.Files(files).Clean()
	require.NoError(tb, err)
	return cleaned
}

func listed(findings *document.Findings) []domain.Finding {
	if refusal, ok := errors.AsType[*domain.Error](findings.Err("test")); ok {
		return refusal.Details.Findings
	}
	return nil
}

// brief writes each finding as "line code".
func brief(findings []domain.Finding) []string {
	return domain.Map(findings, func(f domain.Finding) string { return fmt.Sprintf("%d %s", f.Line, f.Code) })
}

// readTask is a task with nothing that depends on where it stands in its file.
type readTask struct {
	rework.Design
	References []string
}

func readDesign(tb testing.TB, file document.File) ([]readTask, []domain.Finding) {
	tb.Helper()
	var findings document.Findings
	design := document.ReadDesign(clean(tb, file)[0], &findings)
	return domain.Map(design.Tasks, func(t document.Task) readTask {
		return readTask{t.Design, domain.Map(t.References, func(v document.Value) string { return v.Text })}
	}), listed(&findings)
}

func TestTheSampleDesignGivesItsTasks(t *testing.T) {
	t.Parallel()
	tasks, findings := readDesign(t, countWords)

	assert.Empty(t, findings)
	assert.Equal(t, []readTask{
		{rework.Design{Key: "count", Content: task.Content{
			Title: "Count the words of a file", Priority: 2, Paths: []string{"tally.sh"},
			Body:     "Read the file named by the first argument and print its count alone on a line.",
			Criteria: []task.Criterion{{Text: "A file of three words prints `3`.", Check: "sh checks/count.sh"}},
		}}, []string{}},
		{rework.Design{Key: "missing-file", Content: task.Content{
			Title: "Report a missing file", Priority: 2, Paths: []string{"tally.sh"},
			Criteria: []task.Criterion{{Text: "A missing file exits 1 with a message that names it.", Check: "sh checks/missing-file.sh"}},
		}}, []string{"count"}},
	}, tasks)
}

func TestADesignAsPeopleWriteItGivesTheSameTasks(t *testing.T) {
	t.Parallel()
	want, _ := readDesign(t, countWords)
	for name, edits := range map[string][]string{
		"CRLF":                    {"\n", "\r\n"},
		"CR":                      {"\n", "\r"},
		"a BOM":                   {"---\nmilestone", "\ufeff---\nmilestone"},
		"blank lines on top":      {"---\nmilestone", "\n\n---\nmilestone"},
		"a title on top":          {"# Count words\n", "", "---\nmilestone", "# Count words\n\n---\nmilestone"},
		"trailing spaces":         {"\n", " \n"},
		"no-break spaces":         {" ", "\u00a0"},
		"heading case":            {"## Goals", "## GOALS", "## Non-goals", "## Non-Goals", "## Tasks", "## tasks"},
		"numbered headings":       {"## Goals", "## 1. Goals", "## Non-goals", "## 2. Non-Goals", "## Ownership", "## V) Ownership", "### count", "### 9.1 count"},
		"other spellings":         {"Trade-offs", "Tradeoffs", "Non-goals", "Non goals", "and data flow", "& Data-Flow", "Testing strategy", "Test plan"},
		"decorated headings":      {"## Goals", "## **Goals:** ##", "## Ownership", "## 🔑 Ownership (who has what)"},
		"underlined headings":     {"## Goals", "Goals\n-----"},
		"deeper headings":         {"\n#", "\n##"},
		"star bullets":            {"- ", "* "},
		"checkbox bullets":        {"- Criterion", "- [ ] Criterion", "- Paths", "- [x] Paths"},
		"numbered bullets":        {"  - Check", "   1. Check", "- Criterion", "1. Criterion"},
		"bold labels":             {"Criterion:", "**Criterion:**", "Check:", "**Check**:", "Depends on:", "__Depends on:__"},
		"label case":              {"Criterion:", "criterion:", "Check:", "CHECK:", "Depends on:", "Depends On:"},
		"wide colons":             {"Criterion: ", "Criterion：", "count: ", "count："},
		"a check beside":          {"  - Check", "- Check"},
		"a check in a fence":      {"Check: `sh checks/count.sh`", "Check:\n    ```sh\n    sh checks/count.sh\n    ```"},
		"keys in code":            {"### count:", "### `count`:", "on: count", "on: `count`"},
		"extra sections":          {"## Ownership", "## Risks\n\nTODO\n\n### Detail\n\n## Ownership", "missing-file.sh`\n", "missing-file.sh`\n## Notes\nMore."},
		"headings inside a fence": {"Adds `tally.sh`.", "```md\n## Tasks\n### fake: A task\n- Criterion: no\n```\n\nAdds `tally.sh`."},
		"headings in a comment":   {"## Tasks\n", "## Tasks\n\n<!--\n### fake: A task\n- Criterion: no\n-->\n"},
		"tasks in groups":         {"### ", "#### ", "#### count", "### First things\n\n#### count"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, findings := readDesign(t, Edited(countWords, edits...))
			assert.Empty(t, findings)
			assert.Equal(t, want, got)
		})
	}
}

func TestKeysAndTextMayBeInAnyScript(t *testing.T) {
	t.Parallel()
	tasks, findings := readDesign(t, Design("计数", "milestone: Выпуск", "单词", "शब्द 单词", "كلمة शब्द"))

	assert.Empty(t, findings)
	assert.Equal(t, []string{"单词", "शब्द", "كلمة"}, domain.Map(tasks, func(t readTask) string { return t.Key }))
	assert.Equal(t, []string{"शब्द"}, tasks[2].References)
}

func TestEachSectionOfADesignMustSaySomething(t *testing.T) {
	t.Parallel()
	for _, heading := range []string{
		"Goals", "Non-goals", "Acceptance criteria", "Scope impact", "Ownership", "State and data flow", "Trade-offs", "Testing strategy",
	} {
		section := regexp.MustCompile("(?s)## " + heading + "\n.*?\n## ").FindString(countWords.Content)
		for replacement, code := range map[string]string{
			"":                                       "missing_section",
			"```\n## " + heading + "\nWords.\n```\n": "missing_section",
			"## " + heading + "\n":                   "empty_section",
			"## " + heading + "\n<!-- Words. -->\n":  "empty_section",
			"## " + heading + "\n### More\n":         "empty_section",
			"## " + heading + "\nTODO: later\n":      "placeholder",
			"## " + heading + "\n- **TBD**\n- ...\n": "placeholder",
			"## " + heading + "\nTODO describe it\n\n- **Pros:** TBD\n\n| A | B |\n|-|-|\n| TBD | TBD |\n": "placeholder",
			"## " + heading + "\n<describe it>\n": "placeholder",
		} {
			_, findings := readDesign(t, Edited(countWords, section, replacement+"\n## "))

			require.Len(t, findings, 1, replacement)
			assert.Equal(t, code, findings[0].Code, replacement)
			assert.Contains(t, findings[0].Message, heading)
		}
	}
}

func TestWordingIsNotJudged(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"None.", "N/A", "A todo list keeps each TODO.", "无", "```\nx\n```", "| a |\n|---|\n| b |", "![](flow.png)"} {
		_, findings := readDesign(t, Edited(countWords, "Counting lines or characters, and reading standard input.", text))
		assert.Empty(t, findings, text)
	}
}

func TestFindingsComeAllAtOnceWithTheirLines(t *testing.T) {
	t.Parallel()
	_, findings := readDesign(t, Edited(countWords,
		"milestone: first-release", "order: soon",
		"## Ownership", "## Owners",
		"### missing-file", "### count",
		"- Criterion: A file of three words prints `3`.\n", "- Paths: `/etc`\n",
	))

	assert.Equal(t, []string{
		"1 missing_field", "1 missing_section", "2 bad_order", "42 missing_criterion", "47 bad_path", "48 bad_check", "50 duplicate_key",
	}, brief(findings))
	for _, finding := range findings {
		assert.Equal(t, countWords.Path, finding.File)
		assert.NotEmpty(t, finding.Fix)
	}
}

func TestNothingOfATaskIsLostInSilence(t *testing.T) {
	t.Parallel()
	for code, edits := range map[string][]string{
		"misplaced_task":  {"### missing-file", "## missing-file"},
		"misplaced_field": {"- Depends on: count", "| Field | Value |\n|-|-|\n| Depends on | count |\n"},
		"bad_check":       {"`sh checks/missing-file.sh`", "`sh tally.sh nowhere` exits 1"},
		"missing_key":     {"### missing-file: ", "### "},
		"unclosed_block":  {"### missing-file", "```\n### missing-file"},
		"no_tasks":        {"## Tasks", "## Tasks\n\nLater.\n\n## Ideas", "- Criterion", "- Idea"},
	} {
		_, findings := readDesign(t, Edited(countWords, edits...))
		assert.Equal(t, []string{code}, domain.Map(findings, func(f domain.Finding) string { return f.Code }))
	}
}

func TestTextThatOnlyLooksLikeAFieldStaysInTheBody(t *testing.T) {
	t.Parallel()
	const body = "Files: they are read lazily, one at a time.\n\n| Column | Type |\n|---|---|\n| path | text |\n\n- ~~Depends on: other~~"
	tasks, findings := readDesign(t, Edited(countWords,
		"Read the file named by the first argument and print its count alone on a line.", body, "`tally.sh`\n- Crit", "`a.go` (new), Makefile and `b.go`\n- Crit"))

	assert.Empty(t, findings)
	assert.Equal(t, body, tasks[0].Body)
	assert.Equal(t, []string{"a.go", "Makefile", "b.go"}, tasks[0].Paths)
}

func TestADesignHasALimitedNumberOfTasks(t *testing.T) {
	t.Parallel()
	keys := make([]string, domain.MaxPhaseTasks+1)
	for i := range keys {
		keys[i] = fmt.Sprint("task-", i)
	}
	tasks, findings := readDesign(t, Design("large", "milestone: m", keys[1:]...))
	assert.Len(t, tasks, domain.MaxPhaseTasks)
	assert.Empty(t, findings)

	_, findings = readDesign(t, Design("large", "milestone: m", keys...))
	assert.Equal(t, []string{"39 too_many"}, brief(findings))
}

// BenchmarkReadDesign reads documents of the largest size that are all one shape, beside one of prose.
func BenchmarkReadDesign(b *testing.B) {
	for name, unit := range map[string]string{
		"prose": "Some words about the work.\n\n", "headings": "## *a*: b\n", "criteria": "- Criterion: *a*\n",
		"nested": "- a\n  - b\n    - c\n", "questions": "## Open questions\n- Blocking: a\n", "one line": "*a [b `c ",
	} {
		file := countWords
		file.Content += strings.Repeat(unit, (domain.MaxDocumentBytes-len(file.Content)-1)/len(unit))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				readDesign(b, file)
			}
		})
	}
}
