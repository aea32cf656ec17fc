package document_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/plan/document"
)

var countAFile = SampleFile("journeys/count-a-file")

func readJourney(tb testing.TB, file document.File) (document.Journey, []string) {
	tb.Helper()
	var findings document.Findings
	journey := document.ReadJourney(clean(tb, file)[0], &findings)
	return journey, brief(listed(&findings))
}

func TestAJourneyReadsTheSameHoweverItIsTyped(t *testing.T) {
	t.Parallel()
	want := []document.Checkpoint{
		{Text: "A mistyped name gets a message that names the file.", Judge: document.ByCheck, Check: "sh checks/missing-file.sh"},
		{Text: "The right name gets the count.", Judge: document.ByCheck, Check: "sh checks/count.sh"},
	}
	for name, edits := range map[string][]string{
		"as it is":          nil,
		"from Windows":      {"\n", "\r\n", "---\r\nrequired", "\ufeff---\r\nrequired"},
		"no front matter":   {"---\nrequired: true\n---\n", ""},
		"in other cases":    {"required: true", "Required: Yes", "Checkpoints", "2. CHECKPOINTS:", "Check:", "check:"},
		"numbered":          {"\n- ", "\n1. ", "  - Check", "   - Check"},
		"with checkboxes":   {"\n- ", "\n* [ ] ", "Check:", "**Check:**"},
		"with blank lines":  {"\n", "\n\n"},
		"not nested":        {"  - Check", "- Check"},
		"on the same line":  {"\n  - Check", " Check"},
		"in a fenced block": {" `sh checks/count.sh`", "\n    ```sh\n    sh checks/count.sh\n    ```"},
	} {
		journey, findings := readJourney(t, Edited(countAFile, edits...))

		assert.Empty(t, findings, name)
		assert.Equal(t, want, journey.Checkpoints, name)
		assert.True(t, journey.Required, name)
	}
}

func TestACheckpointSaysWhoJudgesIt(t *testing.T) {
	t.Parallel()
	for field, want := range map[string]document.Judge{
		"Judge: person": document.ByPerson, "Review: Human": document.ByPerson, "Check: manual": document.ByPerson, "Needs a person": document.ByPerson,
		"Judge: `person`": document.ByPerson, "Needs a person: yes": document.ByPerson,
		"Judge: agent": document.ByAgent, "Try a long name too": document.ByAgent,
	} {
		journey, findings := readJourney(t, Edited(countAFile, "Check: `sh checks/count.sh`", field))

		assert.Empty(t, findings, field)
		assert.Equal(t, want, journey.Checkpoints[1].Judge, field)
	}
}

func TestAJudgeMayStandOnItsCheckpointsOwnLine(t *testing.T) {
	t.Parallel()
	for _, ending := range []string{" Judge: person", "\n  Judge: person", " (needs a person)", " (Judge: person)", " — **Judge:** `human`."} {
		journey, findings := readJourney(t, Edited(countAFile, "\n  - Check: `sh checks/count.sh`", ending))

		assert.Empty(t, findings, ending)
		assert.Equal(t, document.Checkpoint{Text: "The right name gets the count.", Judge: document.ByPerson}, journey.Checkpoints[1], ending)
	}
}

func TestWhatLooksLikeAFieldIsNeverTakenForWords(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"    - `false`": "15 bad_check", "  - Chek: `false`": "15 bad_check", "  - Check `false`": "15 bad_check", "  - Jugde: person": "15 bad_judge",
		"  - Then more.\n    - Check: `false`": "15 misplaced_field", "\n| b | Check: `false` |": "16 misplaced_field",
	} {
		_, findings := readJourney(t, Edited(countAFile, "count.sh`\n", "count.sh`\n"+line+"\n"))

		assert.Equal(t, []string{want}, findings, line)
	}
}

func TestNoCheckOfAJourneyIsLostInSilence(t *testing.T) {
	t.Parallel()
	for want, edits := range map[string][]string{
		"2 bad_front_matter":   {"true", "maybe"},
		"14 bad_check":         {"Check: `sh checks/count.sh`", "Run: `sh checks/count.sh`"},
		"14 bad_judge":         {"Check: `sh checks/count.sh`", "Judge: Sam"},
		"13 placeholder":       {"The right name gets the count.", "TODO"},
		"16 misplaced_field":   {"- The right", "## Later\n\n- The right"},
		"9 too_many":           {"- The right", strings.Repeat("- One more.\n", 100) + "- The right"},
		"9 missing_checkpoint": {"## Checkpoints\n", "## Checkpoints\nSome words.\n## Steps\n", "Check:", "Then"},
	} {
		_, findings := readJourney(t, Edited(countAFile, edits...))

		assert.Equal(t, []string{want}, findings)
	}
}
