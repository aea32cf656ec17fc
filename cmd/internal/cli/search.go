package cli

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/index"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/knowledge"
)

const (
	defaultSearchLimit = 15
	// searchGCPercent spares a short process the many collections of a heap that grows from nothing.
	searchGCPercent = 400
)

// searchItem is a file or a test, or else a piece of the Hub's knowledge.
type searchItem struct {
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

func (a *app) searchCommand() *cobra.Command {
	cmd := command("search QUERY...", `Find the files, tests, decisions and memories that bear on some words

It needs no model and no Hub, and first reads whatever has changed. Paths are from the checkout's root.`,
		"sinaris search retry after a lost reply\nsinaris search parseHeader --limit 3\nsinaris search --everywhere rate limit")
	limit := cmd.Flags().Int("limit", defaultSearchLimit, "the most items, up to 500")
	everywhere := cmd.Flags().Bool("everywhere", false, "search tasks, designs, proposals, decisions and memories of all workspaces, not files")
	return runs(a, cmd, func(ctx context.Context, args []string) (list domain.List[searchItem], err error) {
		if *limit < 1 || *limit > domain.MaxPageSize {
			return list, usage(cmd, "the limit must be from 1 to %d", domain.MaxPageSize)
		}
		debug.SetGCPercent(searchGCPercent)
		search := a.searchCheckout
		if *everywhere {
			search = a.searchEverywhere
		}
		list.Items, err = search(ctx, strings.Join(args, " "), *limit)
		return list, err
	}, showList("Nothing was found. Try other words.", []string{"KIND", "SCORE", "WHERE", "WHAT"}, func(p *terminal.Printer, item searchItem) terminal.Row {
		where, what := cmp.Or(item.ID, item.Path), domain.OneLine(item.Title+" "+item.Text)
		if item.Line > 0 {
			where = fmt.Sprint(where, ":", item.Line)
		} else if item.Title != "" && item.Text != "" {
			what = domain.OneLine(item.Title + " | " + item.Text)
		}
		if item.Stale {
			what = "(may be out of date) " + what
		}
		return terminal.Row{item.Kind, fmt.Sprintf("%.2f", item.Score), p.In(terminal.Strong, strings.TrimSpace(item.Workspace+" "+where)), what}
	}))
}

func (a *app) searchEverywhere(ctx context.Context, text string, limit int) ([]searchItem, error) {
	list, err := callHub[domain.List[knowledge.Match]](ctx, a, client.Get("/api/knowledge", knowledge.SearchRequest{Text: text, Limit: limit}))
	return domain.Map(list.Items, func(match knowledge.Match) searchItem {
		item := itemOf(match)
		item.Workspace = match.WorkspaceName
		return item
	}), err
}

func itemOf(match knowledge.Match) searchItem {
	return searchItem{Kind: string(match.Kind), Path: match.Path, Score: match.Score, ID: match.ID, Title: match.Title, Text: match.Excerpt}
}

// searchCheckout gives related tests, decisions and memories up to a third of the places, unless files leave more.
func (a *app) searchCheckout(ctx context.Context, text string, limit int) ([]searchItem, error) {
	f, err := a.find(ctx, text, limit, anyEmbedder)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	files, err := f.items(f.found.Hits)
	if err != nil {
		return nil, err
	}
	tests, err := f.items(f.found.Tests[:min(len(f.found.Tests), 2)])
	related := relatedItems(tests, a.recall(ctx, f), max(limit/3, limit-len(files)))
	return append(files[:min(len(files), limit-len(related))], related...), err
}

func (f finding) items(hits []index.Hit) ([]searchItem, error) {
	items := make([]searchItem, len(hits))
	var all errgroup.Group
	all.SetLimit(runtime.GOMAXPROCS(0))
	for i, hit := range hits {
		if items[i] = (searchItem{Kind: "file", Path: hit.Path, Score: hit.Score}); hit.IsTest {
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
func relatedItems(tests []searchItem, r recalled, room int) []searchItem {
	kinds := [][]searchItem{tests, domain.Map(r.decisions, itemOf), nil}
	for place, m := range r.memories {
		kinds[2] = append(kinds[2], searchItem{Kind: "memory", Score: 1 / float64(int(1)<<place), ID: m.ID.String(), Text: m.Body, Stale: m.Stale})
	}
	kept := make([][]searchItem, len(kinds))
	for place := range mostRecalled {
		for i, items := range kinds {
			if place < len(items) && room > 0 {
				kept[i], room = items[:place+1], room-1
			}
		}
	}
	return slices.Concat(kept...)
}
