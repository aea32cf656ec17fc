package search

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/explain"
	"github.com/sinaris/sinaris/cmd/internal/index"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
)

const (
	excerptLines = 40
	// usualLineBytes tells how many lines a budget may hold.
	usualLineBytes = 45
)

// Prompt returns what a model is sent to answer a question about the checkout, within a budget of bytes and with secrets taken out.
// Nothing is embedded off this machine, so a dry run sends nothing and still finds what the real run would.
func Prompt(ctx context.Context, env work.Env, words []string, budget int) (explain.Prompt, error) {
	question := strings.Join(words, " ")
	f, err := find(ctx, env, question, filesForAModel, thisMachine)
	if err != nil {
		return explain.Prompt{}, err
	}
	defer f.Close()
	excerpts, err := f.excerptsFor(env, words, budget)
	if err != nil {
		return explain.Prompt{}, err
	}

	notes := recall(ctx, env, f).notes()
	texts := []*string{&question}
	for i := range notes {
		texts = append(texts, &notes[i].Label, &notes[i].Text)
	}
	if err := redactAll(texts...); err != nil {
		return explain.Prompt{}, err
	}
	prompt := explain.Ask(question, notes, excerpts, budget)
	switch {
	case len(excerpts)+len(notes) == 0:
		return prompt, domain.Errorf(domain.NotFound, "nothing in this checkout matches, so nothing was sent").Next("try other words with `sinaris search`")
	case len(excerpts) > 0 && len(prompt.Sources) == 0:
		return prompt, domain.Errorf(domain.TooLarge, "no excerpt fits in %d bytes beside the question", budget).Next("raise --budget")
	}
	return prompt, nil
}

// excerptsFor puts the files that are named first. Of the rest it takes more of those that lead, tests aside.
func (f finding) excerptsFor(env work.Env, words []string, budget int) ([]index.Excerpt, error) {
	var all []index.Excerpt
	for _, word := range words {
		named, err := f.namedExcerpts(env, word, budget)
		if err != nil {
			return nil, err
		}
		all = append(all, named...)
	}
	hits := slices.DeleteFunc(slices.Clone(f.found.Hits), func(hit index.Hit) bool {
		return slices.ContainsFunc(all, func(excerpt index.Excerpt) bool { return excerpt.Path == hit.Path })
	})
	for place, hit := range hits {
		count := max(3-place/2, 1)
		if hit.IsTest {
			count = 1
		}
		some, err := f.Excerpts(f.found, hit.Path, count, excerptLines)
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
	}
	return all, nil
}

// namedExcerpts returns the text of a file that a word names, as PATH or PATH:LINE, in up to three quarters of the budget.
func (f finding) namedExcerpts(env work.Env, word string, budget int) ([]index.Excerpt, error) {
	typed, number, _ := strings.Cut(word, ":")
	line, _ := strconv.Atoi(number) // With none, it starts at the top.
	path := env.Checkout.Relative(typed)
	if info, err := os.Lstat(filepath.Join(env.Checkout.Root, path)); err != nil || info.IsDir() {
		return nil, nil //nolint:nilerr // It is only a word.
	}
	count := max(budget*3/4/usualLineBytes/excerptLines, 1)
	excerpts, err := f.Reading(path, line-excerptLines/4, count+1, excerptLines)
	if len(excerpts) == 0 {
		env.Warn(path + " is not sent: it is empty, or the index leaves it out")
	} else if len(excerpts) > count {
		excerpts = excerpts[:count]
		env.Warn(fmt.Sprintf("%s is sent only to line %d: raise --budget, or name %[1]s:LINE", path, excerpts[count-1].Last()))
	}
	return excerpts, err
}
