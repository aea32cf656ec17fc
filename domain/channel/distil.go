package channel

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sinaris/sinaris/domain"
)

// RecordFolder is where a checkout keeps decision records.
const RecordFolder = ".sinaris/decisions"

// DistilRequest closes a conversation with what came of it.
type DistilRequest struct {
	Summary string `json:"summary,omitempty" doc:"Markdown: what was decided, and why. By default, the channel's latest summary."`
}

// Record is a file for the repository. It holds a summary, and nothing else that was said.
type Record struct {
	Path    string `json:"path" doc:"From the checkout's root."`
	Content string `json:"content"`
}

// DistilResult is a channel's summary, and its record.
type DistilResult struct {
	Entry  Entry  `json:"entry"`
	Record Record `json:"record"`
}

// Distil records a summary, marks the channel reconciled, and returns the decision record to write.
func (s *Service) Distil(ctx context.Context, actor domain.Actor, name string, r DistilRequest) (DistilResult, error) {
	return write(ctx, s, actor, name, "", func(w *writer) (DistilResult, error) {
		summary, err := w.summarise(ctx, r.Summary)
		if err != nil {
			return DistilResult{}, err
		}
		if err := w.update(ctx, UpdateRequest{Lifecycle: new(Reconciled)}); err != nil {
			return DistilResult{}, err
		}
		detail, err := detailOf(ctx, w.tx, w.channel)
		return DistilResult{summary, detail.record(summary)}, err
	})
}

func (w *writer) summarise(ctx context.Context, text string) (Entry, error) {
	latest, err := latestSummary(ctx, w.tx, w.channel)
	switch {
	case err != nil:
		return Entry{}, err
	case latest != nil && (text == "" || domain.Prose(text) == latest.Text()):
		return *latest, nil
	case text == "":
		return Entry{}, domain.Errorf(domain.Invalid, "%s has no summary yet", w.channel.Handle).
			Next("say what was decided, and why, with --summary").With(domain.Details{Field: "summary"})
	}
	d, err := AppendRequest{Type: SummaryType, Body: text}.draft()
	if err != nil {
		return Entry{}, err
	}
	return w.append(ctx, d, nil)
}

// record is named by the summary's seq too, so a later one never replaces an earlier.
func (d Detail) record(summary Entry) Record {
	c := d.Channel
	var text strings.Builder
	fmt.Fprintf(&text, "# %s\n\n- Date: %s\n- By: %s\n", cmp.Or(c.Title, c.Handle), summary.RecordedAt.Format(time.DateOnly), summary.Author.Name)
	fmt.Fprintf(&text, "- Channel: `%s`, entry %d\n", c.Handle, summary.Seq)
	for _, ref := range slices.Concat(d.Keys, c.Refs) {
		fmt.Fprintf(&text, "- See: %s\n", cmp.Or(ref.URL, ref.Ref))
	}
	fmt.Fprintf(&text, "\n%s\n", summary.Text())
	name := domain.Head(strings.ToLower(strings.NewReplacer("/", "-", ":", "-").Replace(c.Handle)), domain.MaxNameLength)
	return Record{fmt.Sprintf("%s/%s-%s-%d.md", RecordFolder, name, c.ID.String()[:4], summary.Seq), text.String()}
}
