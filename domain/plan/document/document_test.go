package document_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/plan/document"
)

var (
	project    = SampleFile("context/project")
	jsonOutput = SampleFile("proposals/json-output")
)

func readGuide(tb testing.TB, files ...document.File) (document.Guide, []domain.Finding) {
	tb.Helper()
	var findings document.Findings
	return document.ReadGuide(clean(tb, files...), &findings), listed(&findings)
}

func readProposal(tb testing.TB, file document.File) (document.Proposal, []domain.Finding) {
	tb.Helper()
	var findings document.Findings
	return document.ReadProposal(clean(tb, file)[0], &findings), listed(&findings)
}

func TestAGuideMayBeSpreadOverFiles(t *testing.T) {
	t.Parallel()
	want := document.Guide{Title: "Tally", Milestones: []document.Milestone{{Key: "first-release", Title: "Count words from the terminal"}}}
	first, _, _ := strings.Cut(project.Content, "## Scope")

	for _, files := range [][]document.File{{project}, {
		{Path: "project.md", Content: first},
		{Path: "a-scope.md", Content: "# Scope\n\nText files."},
		{Path: "roadmap.md", Content: "# Roadmap\n\n1. **first-release**: Count words from the terminal"},
	}} {
		guide, findings := readGuide(t, files...)
		assert.Empty(t, findings)
		assert.Equal(t, want, guide)
	}
}

func TestABlockingQuestionStopsEveryKindOfDocument(t *testing.T) {
	t.Parallel()
	for question, blocks := range map[string]bool{
		"- Blocking: which shell?": true, "* **Blocking:** which shell?": true, "- [ ] blocking: which shell?": true,
		"1. BLOCKING：哪个？": true, "Blocking: which shell?": true, "- [Blocking] which shell?": true, "### Blocking\n\n- Which shell?": true,
		"- Q1: Blocking: which?": true, "- Blocking (security): which?": true, "- ~~Blocking: which?~~ This one.": false,
		"- Non-blocking: which shell?": false, "- Is blocking I/O enough?": false, "```\nBlocking: x\n```": false,
		"<!-- Blocking: x -->": false, "- Blocking: none": false,
	} {
		_, ofGuide := readGuide(t, Edited(project, "- Should hyphenated words count once? For now they do.", question))
		_, ofProposal := readProposal(t, Edited(jsonOutput, "None.", question))
		_, ofDesign := readDesign(t, Edited(countWords, "## Tasks", "## Open questions\n\n"+question+"\n\n## Tasks"))

		for _, findings := range [][]domain.Finding{ofGuide, ofProposal, ofDesign} {
			assert.Equal(t, blocks, len(findings) == 1 && findings[0].Code == "blocking_question", "%s: %v", question, findings)
			assert.Equal(t, blocks, len(findings) > 0, question)
		}
	}
}

func TestAProposalNeedsItsSummaryAndAnAction(t *testing.T) {
	t.Parallel()
	proposal, findings := readProposal(t, jsonOutput)
	assert.Empty(t, findings)
	assert.Equal(t, "`tally.sh --json FILE` prints `{\"words\":N}`. Output without the flag stays as it is.", proposal.Summary)
	assert.Equal(t, document.CreateMilestone, proposal.Action)

	for want, edits := range map[string][]string{
		"1 missing_section":  {"## Final proposal summary", "## Afterthoughts"},
		"1 missing_field":    {"milestone: scripting\n", ""},
		"2 unknown_action":   {"create_milestone", "make_it_so"},
		"1 bad_front_matter": {"scripting", "[scripting"},
	} {
		_, findings := readProposal(t, Edited(jsonOutput, edits...))
		assert.Equal(t, []string{want}, brief(findings))
	}
}

func TestMultipleTakesAListOfActions(t *testing.T) {
	t.Parallel()
	for _, front := range []string{
		"context_action: [update_project, record_decision]",
		"context_action: multiple\ncontext_actions:\n- update-project\n- Record decision",
	} {
		proposal, findings := readProposal(t, Proposal("p", front))
		assert.Empty(t, findings)
		assert.Equal(t, document.Multiple, proposal.Action)
		assert.Equal(t, []document.Action{document.UpdateProject, document.RecordDecision}, proposal.Actions)
	}
}

func TestATemplateFailsItsGateOnlyForItsPlaceholders(t *testing.T) {
	t.Parallel()
	template := func(kind document.Kind) document.File {
		content, err := kind.Template(document.Blanks{Title: "A title"})
		require.NoError(t, err)
		return document.File{Path: "draft.md", Content: content}
	}
	_, ofGuide := readGuide(t, template(document.GuideKind))
	_, ofProposal := readProposal(t, template(document.ProposalKind))
	_, ofDesign := readDesign(t, template(document.PhaseKind))

	for want, findings := range map[int][]domain.Finding{5: ofGuide, 2: ofProposal, 11: ofDesign} {
		assert.Len(t, findings, want)
		for _, finding := range findings {
			assert.Equal(t, "placeholder", finding.Code, finding.Message)
		}
	}
}

func TestFilesThatCannotBeStoredAreRefused(t *testing.T) {
	t.Parallel()
	half := strings.Repeat("x", domain.MaxDocumentBytes/2+1)
	for _, each := range []struct {
		code  domain.Code
		files document.Files
	}{
		{domain.TooLarge, document.Files{{Path: "a.md", Content: half}, {Path: "b.md", Content: half}}},
		{domain.Invalid, document.Files{{Path: "../a.md"}}},
		{domain.Invalid, document.Files{{Path: "a.md"}, {Path: "./a.md"}}},
		{domain.Invalid, document.Files{{Path: "a.md", Content: "caf\xe9"}}},
		{domain.Invalid, document.Files{{Path: "a.md", Content: "a\x00"}}},
	} {
		_, err := each.files.Clean()
		Refused(t, each.code, err)
	}
}
