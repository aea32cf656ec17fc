package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/explain"
	"github.com/sinaris/sinaris/cmd/internal/index"
	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
)

const (
	defaultPromptBytes, leastPromptBytes, mostPromptBytes = 24_000, 2_000, 200_000

	explainedFiles = 8
	excerptLines   = 40
	// usualLineBytes tells how many lines a budget may hold.
	usualLineBytes = 45
)

// explainPreview is all that a dry run would have sent, and to whom.
type explainPreview struct {
	Request   llm.Request      `json:"request"`
	Sources   []explain.Source `json:"sources"`
	Providers []llm.Provider   `json:"providers"`
}

type explanation struct {
	Answer    string             `json:"answer"`
	Citations []explain.Citation `json:"citations"`
	Sources   []explain.Source   `json:"sources"`
	Provider  string             `json:"provider"`
	Model     string             `json:"model"`
	Usage     llm.Usage          `json:"usage"`
	Truncated bool               `json:"truncated"`
}

func (a *app) explainCommand() *cobra.Command {
	var wish llm.Wish
	cmd := command("explain WHAT...", `Have a model answer a question about this checkout, citing files and lines

It is sent the best parts of the files, decisions and memories that a search finds, with secrets taken out, and nothing else.`,
		"sinaris explain how a lapsed claim is freed\nsinaris explain src/parse.go --optimize privacy\nsinaris explain sign-in --dry-run")
	routeFlags(cmd, &wish)
	budget := cmd.Flags().Int("budget", defaultPromptBytes, "the most `BYTES` to send, from 2000 to 200000")
	dryRun := cmd.Flags().Bool("dry-run", false, "print exactly what would be sent, and send nothing")
	return a.acts(cmd, func(ctx context.Context, args []string) error {
		if *budget < leastPromptBytes || *budget > mostPromptBytes {
			return usage(cmd, "the budget must be from %d to %d bytes", leastPromptBytes, mostPromptBytes)
		}
		route, err := a.route(ctx, wish)
		if err != nil && !*dryRun {
			return err
		}
		a.warnOf("it could not be sent", err)
		prompt, err := a.promptFor(ctx, args, *budget)
		if err != nil {
			return err
		}
		if *dryRun {
			return answer(a, explainPreview{prompt.Request, prompt.Sources, append([]llm.Provider{}, route...)}, showPreview)
		}
		return a.explain(ctx, route, prompt)
	})
}

// promptFor has nothing embedded off this machine, so a dry run sends nothing and still finds what the real run would.
func (a *app) promptFor(ctx context.Context, words []string, budget int) (prompt explain.Prompt, err error) {
	question := strings.Join(words, " ")
	f, err := a.find(ctx, question, explainedFiles, localEmbedder)
	if err != nil {
		return prompt, err
	}
	defer f.Close()
	excerpts, err := a.excerptsFor(f, words, budget)
	if err != nil {
		return prompt, err
	}
	notes := a.recall(ctx, f).notes()
	texts := []*string{&question}
	for i := range notes {
		texts = append(texts, &notes[i].Label, &notes[i].Text)
	}
	for _, text := range texts {
		if *text, err = secrets.Redact(*text, os.Environ()); err != nil {
			return prompt, err
		}
	}
	if prompt = explain.Ask(question, notes, excerpts, budget); len(excerpts)+len(notes) == 0 {
		return prompt, domain.Errorf(domain.NotFound, "nothing in this checkout matches, so nothing was sent").Next("try other words with `sinaris search`")
	} else if len(excerpts) > 0 && len(prompt.Sources) == 0 {
		return prompt, domain.Errorf(domain.TooLarge, "no excerpt fits in %d bytes beside the question", budget).Next("raise --budget")
	}
	return prompt, nil
}

// namedExcerpts returns the text of a file that a word names, as PATH or PATH:LINE, in up to three quarters of the budget.
func (a *app) namedExcerpts(f finding, word string, budget int) ([]index.Excerpt, error) {
	typed, number, _ := strings.Cut(word, ":")
	line, _ := strconv.Atoi(number) // With none, it starts at the top.
	path, count := a.pathInCheckout(typed), max(budget*3/4/usualLineBytes/excerptLines, 1)
	if info, err := os.Lstat(filepath.Join(a.checkout.Root, path)); err != nil || info.IsDir() {
		return nil, nil //nolint:nilerr // It is only a word.
	}
	excerpts, err := f.Reading(path, line-excerptLines/4, count+1, excerptLines)
	if len(excerpts) == 0 {
		showWarnings(terminal.New(a.Err), path+" is not sent: it is empty, or the index leaves it out")
	} else if len(excerpts) > count {
		excerpts = excerpts[:count]
		showWarnings(terminal.New(a.Err), fmt.Sprintf("%s is sent only to line %d: raise --budget, or name %[1]s:LINE", path, excerpts[count-1].Last()))
	}
	return excerpts, err
}

// excerptsFor puts the files that are named first. Of the rest it takes more of those that lead, tests aside.
func (a *app) excerptsFor(f finding, words []string, budget int) (all []index.Excerpt, err error) {
	for i := 0; i < len(words) && err == nil; i++ {
		var named []index.Excerpt
		named, err = a.namedExcerpts(f, words[i], budget)
		all = append(all, named...)
	}
	hits := slices.DeleteFunc(slices.Clone(f.found.Hits), func(hit index.Hit) bool {
		return slices.ContainsFunc(all, func(excerpt index.Excerpt) bool { return excerpt.Path == hit.Path })
	})
	for place := 0; place < len(hits) && err == nil; place++ {
		count := max(3-place/2, 1)
		if hits[place].IsTest {
			count = 1
		}
		var some []index.Excerpt
		some, err = f.Excerpts(f.found, hits[place].Path, count, excerptLines)
		all = append(all, some...)
	}
	return all, err
}

func (r recalled) notes() (notes []explain.Note) {
	for _, d := range r.decisions {
		notes = append(notes, explain.Note{Label: "Decision " + d.ID, Text: d.Title + "\n" + d.Excerpt})
	}
	for _, m := range r.memories {
		notes = append(notes, explain.Note{Label: "Memory " + m.ID.String() + ", " + m.Origin(), Text: m.Body})
	}
	return notes
}

// explain prints text as it comes, a line at a time, since only whole lines can be made safe for a terminal.
func (a *app) explain(ctx context.Context, route []llm.Provider, prompt explain.Prompt) error {
	out, partial := terminal.New(a.Out), ""
	router := llm.Router{Route: route, OnFailure: func(provider, reason string) {
		partial = ""
		showWarnings(terminal.New(a.Err), provider+" failed: "+reason)
	}}
	if !a.wantsJSON() && terminal.Is(a.Out) {
		router.OnText = func(text string) {
			if partial += text; strings.Contains(text, "\n") {
				end := strings.LastIndex(partial, "\n")
				out.Block("", partial[:end])
				partial = partial[end+1:]
			}
		}
	}
	reply, err := router.Complete(ctx, prompt.Request)
	if err != nil {
		return err
	}
	if router.OnText == nil {
		partial = reply.Text
	}
	result := explanation{reply.Text, prompt.Citations(reply.Text), prompt.Sources, reply.Provider, reply.Model, reply.Usage, reply.Truncated}
	return answer(a, result, func(p *terminal.Printer, result explanation) {
		p.Block("", strings.TrimRight(partial, "\n"))
		showGrounds(p, result)
	})
}

func showGrounds(p *terminal.Printer, e explanation) {
	p.Line("")
	if e.Truncated {
		showWarnings(p, "the answer was cut at its limit of tokens")
	}
	for _, citation := range e.Citations {
		if !citation.Sent {
			showWarnings(p, "it cites "+citation.String()+", which it was not shown")
		}
	}
	p.Line("%s", p.In(terminal.Faint, "Read: "+strings.Join(domain.Map(e.Sources, explain.Source.String), ", ")))
	p.Line("%s", p.In(terminal.Faint, fmt.Sprintf("%s (%s): %d tokens in, %d out", e.Provider, e.Model, e.Usage.InputTokens, e.Usage.OutputTokens)))
}

func showPreview(p *terminal.Printer, preview explainPreview) {
	p.Block("", preview.Request.System+"\n\n"+preview.Request.Messages[0].Content+"\n")
	to := domain.Map(preview.Providers, func(p llm.Provider) string { return p.Model + " at " + p.Address() })
	size := len(preview.Request.System) + len(preview.Request.Messages[0].Content)
	p.Line("%s", p.In(terminal.Faint, fmt.Sprintf("Nothing was sent. These %d bytes would go to: %s", size, cmp.Or(strings.Join(to, ", then "), "no one"))))
}
