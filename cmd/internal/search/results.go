package search

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/sinaris/sinaris/cmd/internal/index"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/knowledge"
	"github.com/sinaris/sinaris/handlers/ops"
)

const (
	mostRelatedTests = 2
	// filesForAModel is how many files a model is told of.
	filesForAModel = 8
)

// Item is a file or a test, or else a piece of the Hub's knowledge.
type Item struct {
	Kind string `json:"kind"`
	// Path is empty for what is no file.
	Path string `json:"path"`
	// Score is 1 for the best of its kind.
	Score float64 `json:"score"`
	// Line is the number of a file's best line, and Text that line; or else Text is an answer or an excerpt.
	Line      int    `json:"line,omitempty"`
	Text      string `json:"text,omitempty"`
	ID        string `json:"id,omitempty"`
	Title     string `json:"title,omitempty"`
	Stale     bool   `json:"stale,omitempty"`
	Workspace string `json:"workspace,omitempty"`
}

// Checkout returns the best files, and gives related tests, decisions and memories up to a third of the places, unless files leave more.
func Checkout(ctx context.Context, env work.Env, text string, limit int) ([]Item, error) {
	f, err := find(ctx, env, text, limit, anyProvider)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	files, err := f.items(f.found.Hits)
	if err != nil {
		return nil, err
	}
	tests, err := f.items(f.found.Tests[:min(len(f.found.Tests), mostRelatedTests)])
	if err != nil {
		return nil, err
	}
	related := relatedItems(tests, recall(ctx, env, f), max(limit/3, limit-len(files)))
	return append(files[:min(len(files), limit-len(related))], related...), nil
}

// Everywhere searches the tasks, designs, proposals, decisions and memories of every workspace that the caller may see.
func Everywhere(ctx context.Context, env work.Env, text string, limit int) ([]Item, error) {
	list, err := ops.KnowledgeEverywhere.Call(ctx, env.Hub, knowledge.SearchRequest{Text: text, Limit: limit})
	return domain.Map(list.Items, func(match knowledge.Match) Item {
		item := itemOf(match)
		item.Workspace = match.WorkspaceName
		return item
	}), err
}

// ForModel returns a line for each file, decision and memory that is found. Nothing is embedded off this machine, since a model chooses the words.
func ForModel(ctx context.Context, env work.Env, text string) (string, error) {
	f, err := find(ctx, env, text, filesForAModel, thisMachine)
	if err != nil {
		return "", err
	}
	defer f.Close()
	items, err := f.items(f.found.Hits)
	if err != nil {
		return "", err
	}
	lines := domain.Map(items, func(item Item) string { return fmt.Sprintf("%s:%d: %s", item.Path, item.Line, item.Text) })
	for _, note := range recall(ctx, env, f).notes() {
		lines = append(lines, note.Label+": "+domain.Head(domain.OneLine(note.Text), domain.MaxLineLength))
	}
	return strings.Join(lines, "\n"), nil
}

func itemOf(match knowledge.Match) Item {
	return Item{Kind: string(match.Kind), Path: match.Path, Score: match.Score, ID: match.ID, Title: match.Title, Text: match.Excerpt}
}

// items gives each hit its best line.
func (f finding) items(hits []index.Hit) ([]Item, error) {
	items := make([]Item, len(hits))
	var all errgroup.Group
	all.SetLimit(runtime.GOMAXPROCS(0))
	for i, hit := range hits {
		items[i] = Item{Kind: "file", Path: hit.Path, Score: hit.Score}
		if hit.IsTest {
			items[i].Kind = "test"
		}
		all.Go(func() error {
			best, err := f.Excerpts(f.found, hit.Path, 1, 1)
			for _, line := range best {
				items[i].Line, items[i].Text = line.First, strings.TrimSpace(line.Lines[0])
			}
			return err
		})
	}
	return items, all.Wait()
}

// relatedItems takes from each kind in turn, so that each has its best among them.
func relatedItems(tests []Item, r recalled, room int) []Item {
	var memories []Item
	score := 1.0
	for _, m := range r.memories {
		memories = append(memories, Item{Kind: "memory", Score: score, ID: m.ID.String(), Text: m.Body, Stale: m.Stale})
		score /= 2
	}
	kinds := [][]Item{tests, domain.Map(r.decisions, itemOf), memories}
	kept := make([][]Item, len(kinds))
	for place := range mostRecalled {
		for i, items := range kinds {
			if place < len(items) && room > 0 {
				kept[i] = items[:place+1]
				room--
			}
		}
	}
	return slices.Concat(kept...)
}
