package domaintest

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
)

//go:embed all:testdata/tally
var testdata embed.FS

// Sample is the checkout of a small project. Its documents fix our formats, and must always be accepted as they are.
func Sample() fs.FS {
	sample, err := fs.Sub(testdata, "testdata/tally")
	if err != nil {
		panic(err)
	}
	return sample
}

// SampleFile returns a document of [Sample], by its path under .sinaris and with no extension.
func SampleFile(name string) document.File {
	path := ".sinaris/" + name + ".md"
	content, err := fs.ReadFile(Sample(), path)
	if err != nil {
		panic(err)
	}
	return document.File{Path: path, Content: string(content)}
}

// Edited returns a file with each old text, which it must hold, replaced by the new one after it.
func Edited(file document.File, oldNew ...string) document.File {
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(file.Content, oldNew[i]) {
			panic(fmt.Sprintf("%s does not hold %q", file.Path, oldNew[i]))
		}
		file.Content = strings.ReplaceAll(file.Content, oldNew[i], oldNew[i+1])
	}
	return file
}

// Design returns a design that has every section. Each task is its key, and then the tasks that it depends on.
func Design(key, frontMatter string, tasks ...string) document.File {
	var text strings.Builder
	fmt.Fprintf(&text, "---\n%s\n---\n\n# Design of %s\n\n", frontMatter, key)
	for section := range strings.SplitSeq("Goals,Non-goals,Acceptance criteria,Scope impact,Ownership,State and data flow,Trade-offs,Testing strategy", ",") {
		fmt.Fprintf(&text, "## %s\n\nSome words.\n\n", section)
	}
	text.WriteString("## Tasks\n")
	for _, task := range tasks {
		words := strings.Fields(task)
		fmt.Fprintf(&text, "\n### %s: Build %[1]s\n\n- Criterion: %[1]s works.\n", words[0])
		if len(words) > 1 {
			fmt.Fprintf(&text, "- Depends on: %s\n", strings.Join(words[1:], ", "))
		}
	}
	return document.File{Path: ".sinaris/phases/" + key + ".md", Content: text.String()}
}

// Proposal returns a proposal that passes its gate if its front matter does.
func Proposal(key, frontMatter string) document.File {
	content := fmt.Sprintf("---\n%s\n---\n\n# Proposal of %s\n\n## Final proposal summary\n\nSome words.\n", frontMatter, key)
	return document.File{Path: ".sinaris/proposals/" + key + ".md", Content: content}
}

// Milestone creates a milestone.
func (w *World) Milestone(key string) {
	w.tb.Helper()
	_, err := w.Plans.CreateMilestone(w.tb.Context(), w.Person, plan.MilestoneRequest{Key: key, Title: "Milestone " + key})
	require.NoError(w.tb, err)
}

// Propose publishes a proposal.
func (w *World) Propose(file document.File) plan.Proposal {
	w.tb.Helper()
	result, err := w.Plans.PublishProposal(w.tb.Context(), w.Person, plan.PublishRequest{File: file})
	require.NoError(w.tb, err)
	return result.Proposal
}

// Over returns the request that saves a design over its latest revision.
func (w *World) Over(file document.File) plan.PublishRequest {
	latest, _ := w.Plans.ShowPhase(w.tb.Context(), w.Person, document.PhaseKind.Key(file.Path), plan.ShowRequest{}) // A new one has revision 0.
	return plan.PublishRequest{File: file, Revision: latest.Phase.Revision}
}

// Save saves a design over its latest revision.
func (w *World) Save(file document.File) plan.PhaseResult {
	w.tb.Helper()
	result, err := w.Plans.SavePhase(w.tb.Context(), w.Person, w.Over(file))
	require.NoError(w.tb, err, "%#v", err)
	return result
}
