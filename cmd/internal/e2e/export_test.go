package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/portable"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/memory"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
	"github.com/sinaris/sinaris/domain/transfer"
)

// everyKindOfWork leaves at least one record of each type.
const everyKindOfWork = `
sinaris proposal publish .sinaris/proposals/json-output.md
sinaris milestone create --key scripting --title "Use from scripts" --proposal P-1
sinaris phase save .sinaris/phases/json-output.md
sinaris evaluator journey save .sinaris/journeys/count-a-file.md
sinaris approval chain set release member --authors-count
sinaris workspace set attempt_limit=5
sinaris agent register --alias builder
sinaris webhook add "$OPENAI_BASE_URL/secret-path" --type never
echo '{"id": "b-1", "title": "Imported", "comments": [{"author": "bot", "text": "Seen", "created_at": "2026-01-02"}]}' > "$HOME/issues.jsonl"
sinaris import beads "$HOME"
sinaris evaluator run J-1 || true
sinaris evaluator open-tasks R-1
sinaris evaluator waive J-1 --reason "Not written yet"
printf '# Read the help\n\n## Checkpoints\n\n1. It is clear.\n   - Judge: person\n' > .sinaris/journeys/help.md
sinaris evaluator journey save .sinaris/journeys/help.md; sinaris evaluator start J-2
echo seen > "$HOME/seen.txt"; sinaris evaluator attach R-2 --checkpoint 1 "$HOME/seen.txt"
sinaris task claim T-1 --session builder
echo 'wc -w < "$1" | tr -d " "' > tally.sh
sinaris task complete --verify -m "Criteria: it counts" -m "Risk: none" --session builder
sinaris memory add "wc pads its count on macOS" --file tally.sh
sinaris task claim T-2 --session builder
sinaris task decision-request --question "Which exit status?" --session builder
sinaris task claim b-1
sinaris channel open --subject gh:tally#1 --handle design
sinaris entry append design --body "Ünïcode, \"quotes\" and @builder"
sinaris entry append design --body "A password, by mistake"; sinaris entry erase design 3
sinaris entry update design 2 --pin
sinaris channel open --parent design --anchor 2 --handle aside
sinaris state set design naming --kind question --on builder
sinaris channel view design --name rulings --type ruling
sinaris plan "Count lines"
`

func TestAWorkspaceMovesToAnotherHubWholeAndWorkGoesOnThere(t *testing.T) {
	laptop, _ := startScriptedProject(t)
	laptop.withSamplePlan()
	require.NoError(t, laptop.sh(everyKindOfWork))
	embedding := apiRequest("PUT", "/memories/MEM-1/embedding", memory.Embedding{Model: "m", Vector: []float32{0.1, 2}})
	_, err := callAPI[struct{}](t.Context(), laptop.api(""), embedding)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "laptop.jsonl")
	laptop.must("export", "--output", file)
	exported, err := os.ReadFile(file)
	require.NoError(t, err)
	for _, private := range []string{"sxp_", "sxa_", "whsec_", "secret-path", "by mistake", laptop.dir, laptop.home} {
		assert.NotContains(t, string(exported), private)
	}

	team := newShell(t).withOutsideDatabase()
	require.NoError(t, team.sh("cp -R "+laptop.dir+"/. .; rm .sinaris/config.toml"))
	team.startProject()
	imported := run[transfer.ImportResult](team, "import", "sinaris", file)

	assert.Len(t, imported.Records, len(portable.Kinds()))
	assert.Equal(t, string(exported), team.output("sinaris export"))
	for _, command := range []string{
		"task list", "task show T-1", "task diff T-1", "phase show PH-1", "decision list", "evaluator show R-1", "entry list design", "channel show aside",
		"memory query pads", "why tally.sh", "pipeline show RUN-1", "unread --session builder",
	} {
		assert.Equal(t, laptop.output("sinaris "+command), team.output("sinaris "+command), command)
	}
	require.NoError(t, team.sh(`sinaris task complete b-1 -m "Criteria: yes" -m "Risk: none"; sinaris task decision-resume T-2 --answer 1
		sinaris entry append design --body "Here @builder"; sinaris phase save .sinaris/phases/count-words.md; sinaris status; sinaris inbox`))
	assert.EqualValues(t, imported.Created+1, run[task.Result](team, "task", "create", "--title", "Next").Task.ID)
	assert.Equal(t, importing.ImportCounts{Skipped: 1}, run[importing.ImportResult](team, "import", "beads", laptop.home).ImportCounts)
}

func TestImportedCommentsAndReviewsCanBeWorkedOn(t *testing.T) {
	p, _ := startGitProject(t, 0)
	const script = `mkdir -p backlog/tasks; for n in 1 2; do printf -- '---\nid: task-%s\ntitle: t\nstatus: Review\n---\n' $n > backlog/tasks/$n.md; done`
	require.NoError(t, p.sh(script))
	assert.Equal(t, []string{"sinaris import backlog ."}, run[struct{ Imports []string }](p.shell, "init").Imports)
	p.must("import", "backlog", ".")

	require.NoError(t, p.sh(`sinaris inbox; sinaris why task-1; sinaris task approve task-1; sinaris task request-changes task-2 -m "Add a test"
		printf '<!-- COMMENTS:BEGIN -->\ncreated: 2026-01-02\n---\nAsk @nobody\n---\n<!-- COMMENTS:END -->\n' >> backlog/tasks/2.md`))
	for _, notes := range []int{1, 0} {
		assert.Equal(t, notes, run[importing.ImportResult](p.shell, "import", "backlog", ".").Notes)
	}

	assert.Equal(t, task.Done, p.taskNow("task-1").Status)
	assert.True(t, p.taskNow("task-2").Ready)
	assert.Regexp(t, "(?s)Add a test.*backlog-import.*Ask @nobody", p.output("sinaris entry list T-2"))
}

func TestInputPastALimitIsRefusedUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	steps := strings.Repeat("- [ ] T1 [P] a\n", 2000)
	for format, inputs := range map[string]map[string]string{
		"taskmaster": {
			"deep.json": `{"tasks": [` + strings.Repeat(`{"subtasks": [`, 1_000_000), "wide.json": `{"tasks": [` + strings.Repeat("{},", 10_000_000),
			"list.json": `{"tasks": [{"dependencies": [` + strings.Repeat("1,", 10_000_000) + `1]}]}`, "huge.json": "",
		},
		"speckit": {"a/x/tasks.md": steps + "# Then\n" + steps, "b/x/tasks.md": strings.Repeat("- [ ] T1 a\n", 1_000_000), "c/x/tasks.md": ""},
		"backlog": {"d/tasks/a.md": "---\nid: " + strings.Repeat("[", 2_000_000) + "\n---\n", "e/tasks/a.md": ""},
		"beads":   {"huge.jsonl": ""}, "sinaris": {"huge.export": ""},
	} {
		for name, text := range inputs {
			path := filepath.Join(s.dir, name)
			require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
			require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
			if text == "" {
				require.NoError(t, os.Truncate(path, 3<<30))
			}
			output := s.output("ulimit -d 500000; sinaris import " + format + " " + name + " || true")
			assert.Contains(t, output, "("+string(domain.TooLarge)+")", name)
		}
	}
}
