package channel

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/audit"
)

// MarkRequest changes how an entry reads. The entry itself stays as it was written.
type MarkRequest struct {
	Body    string   `json:"body,omitempty" doc:"What it should say now. Only its author may."`
	Retract bool     `json:"retract,omitempty" doc:"Withdraw it. Only its author may."`
	Tag     []string `json:"tag,omitempty"`
	Untag   []string `json:"untag,omitempty"`
	Pinned  *bool    `json:"pinned,omitempty"`
	As      string   `json:"as,omitempty" doc:"The role or service to act as."`
}

// Mark edits, retracts, tags or pins an entry. Each of those that changes something is a new entry.
func (s *Service) Mark(ctx context.Context, actor domain.Actor, name string, seq int64, r MarkRequest) (EntryResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return EntryResult{}, err
	}
	err := domain.FirstProblem(
		domain.CheckText("body", r.Body, domain.MaxEntryLength),
		checkWords("tag", r.Tag...),
		checkWords("tag", r.Untag...),
	)
	if err != nil {
		return EntryResult{}, err
	}
	r.Body = domain.Prose(r.Body)
	return write(ctx, s, actor, name, r.As, func(w *writer) (EntryResult, error) {
		row, err := w.changeable(ctx, seq)
		if err != nil {
			return EntryResult{}, err
		}
		if (r.Body != "" || r.Retract) && row.AuthorID != w.author.ID {
			return EntryResult{}, domain.Errorf(domain.NotOwner, "only %s, who wrote it, may edit or retract it", row.AuthorName).
				Next("answer it: `sinaris entry append %s --parent %d`", w.channel.Handle, seq)
		}
		mentions, err := w.reword(ctx, &row, r)
		if err == nil && len(mentions) > 0 {
			err = s.observe(ctx, w.tx, w.addressed(entryOf(row), mentions))
		}
		if err != nil {
			return EntryResult{}, err
		}
		if err := w.label(ctx, &row, r); err != nil {
			return EntryResult{}, err
		}
		return EntryResult{entryOf(row)}, w.saveMarks(ctx, row)
	})
}

func (w *writer) changeable(ctx context.Context, seq int64) (query.PresentEntry, error) {
	row, err := entryAt(ctx, w.tx, w.channel, seq)
	if err == nil && (row.Erased || !isWritable(row.Type)) {
		err = domain.Errorf(domain.InvalidTransition, "entry %d has been erased, or only records a change", seq).Next("name the entry that someone wrote")
	}
	return row, err
}

// about returns an entry that records a change to another.
func about(row query.PresentEntry, entryType, body string) Entry {
	return Entry{Type: entryType, Body: body, Parent: row.Seq, Root: entryOf(row).Thread()}
}

// reword returns whom an edit mentions.
func (w *writer) reword(ctx context.Context, row *query.PresentEntry, r MarkRequest) (mentions []uuid.UUID, err error) {
	if r.Body != "" && r.Body != cmp.Or(row.Edit, row.Body) {
		if row.Retracted {
			return nil, domain.Errorf(domain.InvalidTransition, "entry %d has been retracted", row.Seq).Next("write a new one")
		}
		edit := about(*row, editedType, r.Body)
		if edit.Mentions, err = w.mention(ctx, r.Body); err != nil {
			return nil, err
		}
		if edit, err = w.log(ctx, edit, struct{}{}); err != nil {
			return nil, err
		}
		row.Edit, row.EditSeq, mentions = r.Body, &edit.Seq, edit.Mentions
	}
	if !r.Retract || row.Retracted {
		return mentions, nil
	}
	row.Retracted = true
	_, err = w.log(ctx, about(*row, retractedType, fmt.Sprintf("retracted #%d", row.Seq)), struct{}{})
	return nil, err
}

func (w *writer) label(ctx context.Context, row *query.PresentEntry, r MarkRequest) error {
	var changes []string
	if tags := edited(row.Tags, r.Tag, r.Untag); !slices.Equal(tags, row.Tags) {
		row.Tags, changes = tags, append(changes, "changed the tags of")
	}
	if pinned := domain.ValueOr(r.Pinned, row.Pinned); pinned != row.Pinned {
		row.Pinned, changes = pinned, append(changes, map[bool]string{true: "pinned", false: "unpinned"}[pinned])
	}
	if err := domain.CheckCount("tags", len(row.Tags), domain.MaxListLength); err != nil || len(changes) == 0 {
		return err
	}
	words := fmt.Sprintf("%s #%d", strings.Join(changes, " and "), row.Seq)
	_, err := w.log(ctx, about(*row, markedType, words), MarkRequest{Tag: r.Tag, Untag: r.Untag, Pinned: r.Pinned})
	return err
}

func (w *writer) saveMarks(ctx context.Context, row query.PresentEntry) error {
	return w.tx.EntryMark(ctx, query.EntryMarkParams{
		WorkspaceID: row.WorkspaceID, ChannelID: row.ChannelID, Seq: row.Seq, EditSeq: row.EditSeq, Tags: row.Tags, Pinned: row.Pinned, Retracted: row.Retracted,
	})
}

// EraseRequest says why an entry must go.
type EraseRequest struct {
	Reason string `json:"reason,omitempty" doc:"It is recorded, so leave the secret out."`
}

// Erase blanks an entry and its edits for good, whichever of them is named. It keeps its place, and the erasure is recorded.
func (s *Service) Erase(ctx context.Context, actor domain.Actor, name string, seq int64, r EraseRequest) (EntryResult, error) {
	if err := actor.Require(domain.Erase); err != nil {
		return EntryResult{}, err
	}
	if err := domain.CheckText("reason", r.Reason, domain.MaxLineLength); err != nil {
		return EntryResult{}, err
	}
	return write(ctx, s, actor, name, "", func(w *writer) (EntryResult, error) {
		row, err := entryAt(ctx, w.tx, w.channel, seq)
		if err == nil && !row.IsMessage && row.Parent != nil {
			row, err = entryAt(ctx, w.tx, w.channel, *row.Parent)
		}
		seq = row.Seq
		if err != nil || row.Erased {
			return EntryResult{entryOf(row)}, err
		}
		err = w.tx.EntryErase(ctx, query.EntryEraseParams{
			WorkspaceID: row.WorkspaceID, ChannelID: row.ChannelID, Seq: seq, Root: entryOf(row).Thread(), AuthorID: row.AuthorID,
			IsMessage: row.IsMessage,
		})
		if err != nil {
			return EntryResult{}, err
		}
		// This is how the entry starts in JSON, wherever an answer has quoted it.
		if err := w.tx.ForgetAnswers(ctx, fmt.Sprintf(`"id":"%s","channel_id":"%s"`, row.ID, row.ChannelID)); err != nil {
			return EntryResult{}, err
		}
		row.Tags, row.Pinned = []string{}, false
		if err := w.saveMarks(ctx, row); err != nil {
			return EntryResult{}, err
		}
		words := strings.TrimSuffix(fmt.Sprintf("erased #%d: %s", seq, domain.OneLine(r.Reason)), ": ")
		if _, err := w.log(ctx, about(row, erasedType, words), r); err != nil {
			return EntryResult{}, err
		}
		act := audit.Act{Action: "entry.erased", Subject: fmt.Sprintf("%s #%d", w.channel.Handle, seq), Summary: "erased"}
		row, err = entryAt(ctx, w.tx, w.channel, seq)
		if err != nil {
			return EntryResult{}, err
		}
		return EntryResult{entryOf(row)}, audit.Record(w.tx, act)
	})
}
