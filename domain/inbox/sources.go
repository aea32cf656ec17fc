package inbox

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/store"
)

// gather returns every item that the actor's role can settle, in no order. A new way of waiting on a person is one more source here.
func gather(ctx context.Context, tx *store.Tx) ([]Item, error) {
	items := []Item{}
	if tx.Actor.Workspace.IsArchived {
		return items, nil
	}
	for _, source := range []func(context.Context, *store.Tx) ([]Item, error){decisions, tasks, brokenTasks, patches, signOffs, troubles, mentions, openStates} {
		more, err := source(ctx, tx)
		if err != nil {
			return nil, err
		}
		items = append(items, more...)
	}
	items, err := underChains(ctx, tx, items)
	return slices.DeleteFunc(items, func(item Item) bool { return !tx.Actor.Role.Covers(item.settledBy().LeastRole()) }), err
}

func (item Item) settledBy() domain.Permission {
	switch {
	case item.Kind == SpentBudget:
		return domain.AdministerPolicy
	case item.Decision != nil && item.Decision.Kind.NeedsMaintainer():
		return domain.Consent
	default:
		return domain.Work
	}
}

func decisions(ctx context.Context, tx *store.Tx) ([]Item, error) {
	rows, err := tx.DecisionListOpen(ctx, tx.Actor.Workspace.ID, oldestOfKind)
	return domain.Map(rows, func(row query.Decision) Item {
		d := decision.Of(row)
		item := Item{
			ID: d.ID.String(), Kind: Decision, Summary: d.Title() + ": " + d.Headline(), Command: d.Command(), Since: d.CreatedAt, Task: d.Task, Decision: &d,
		}
		if item.gates = d.Task == nil; d.Kind != decision.Attempts {
			item.Session = d.Asker
		}
		return item
	}), err
}

func tasks(ctx context.Context, tx *store.Tx) ([]Item, error) {
	workspace := tx.Actor.Workspace
	rows, err := tx.InboxListTasks(ctx, query.InboxListTasksParams{
		WorkspaceID: workspace.ID, AgentsReview: workspace.Review == domain.AgentReview, LapsedBefore: workspace.LapsedBefore(tx.Now), MaxRows: oldestOfKind,
	})
	return domain.Map(rows, func(row query.InboxListTasksRow) Item {
		id := domain.TaskID(row.ID)
		item := Item{ID: row.Kind + "-" + id.String(), Kind: Kind(row.Kind), Since: row.StatusChangedAt, Task: &id, Revision: row.Revision, Flagged: row.Flagged}
		var summary, command string
		switch item.Kind {
		case Review:
			summary, command, item.Attempt, item.Session = "%s is completed, and waits for your review", "sinaris task approve %s", row.Attempt, row.OwnerID
			if item.Doubts = proof.StoredDoubts(row.Doubts); item.Doubts.AreHolding() {
				summary, command = "%s is held for your review, because its proof is in doubt", "sinaris task diff %s"
			}
			if row.Flagged {
				summary, command = "%s waits for your review, and its design has changed since", "sinaris task show %s"
			}
		case DesignChanged:
			summary, command = "The design of %s changed after it was done", "sinaris task acknowledge %s"
		case FailedTask:
			summary, command = "%s has failed", "sinaris task reopen %s"
		default:
			item.Blocker = domain.TaskID(row.BlockerID)
			summary, command = "%s waits for "+item.Blocker.String()+", which was cancelled", "sinaris task update %s --remove-depends-on "+item.Blocker.String()
		}
		item.Summary, item.Command = fmt.Sprintf(summary, id), fmt.Sprintf(command, id)
		return item
	}), err
}

// brokenTasks lists each until its checks pass again, or it is reopened or waived.
func brokenTasks(ctx context.Context, tx *store.Tx) ([]Item, error) {
	rows, err := tx.InboxListBroken(ctx, tx.Actor.Workspace.ID, oldestOfKind)
	return domain.Map(rows, func(row query.InboxListBrokenRow) Item {
		id := domain.TaskID(row.ID)
		item := Item{
			ID: string(BrokenTask) + "-" + id.String(), Kind: BrokenTask, Since: row.Since, Task: &id, Repair: domain.TaskID(row.RepairID), gates: true,
			Summary: id.String() + " was done, and a check of it now fails", Command: "sinaris recheck --open-tasks",
		}
		switch {
		case row.IsRepaired:
			item.Summary += "; " + item.Repair.String() + " has mended it, which a recheck must confirm"
			item.Command = "sinaris recheck"
		case item.Repair != 0:
			item.Summary += "; " + item.Repair.String() + " is to mend it"
			item.Command = "sinaris task show " + item.Repair.String()
		}
		return item
	}), err
}

func patches(ctx context.Context, tx *store.Tx) ([]Item, error) {
	runs, err := pipeline.Awaiting(ctx, tx, oldestOfKind)
	return domain.Map(runs, func(run pipeline.Summary) Item {
		return Item{
			ID: run.ID.String(), Kind: Patch, Summary: fmt.Sprintf("%s has a patch of %s risk: %s", run.ID, run.Risk.Level(), run.Headline()),
			Command: "sinaris pipeline show " + run.ID.String(), Since: run.UpdatedAt, Task: run.Task,
		}
	}), err
}

func signOffs(ctx context.Context, tx *store.Tx) ([]Item, error) {
	rows, err := tx.RunListAwaited(ctx, tx.Actor.Workspace.ID, oldestOfKind)
	return domain.Map(rows, func(row query.RunListAwaitedRow) Item {
		run := domain.RunID(row.ID)
		return Item{
			ID: run.String(), Kind: SignOff, Summary: fmt.Sprintf("%s of %s, %s, waits for your sign-off", run, domain.JourneyID(row.JourneyID), row.Title),
			Command: "sinaris evaluator approve " + run.String(), Since: row.TouchedAt, run: run, gates: row.Required,
		}
	}), err
}

func troubles(ctx context.Context, tx *store.Tx) ([]Item, error) {
	all, err := activation.Troubles(ctx, tx)
	return domain.Map(all[:min(len(all), oldestOfKind)], func(t activation.Trouble) Item {
		item := Item{
			ID: t.ID(), Kind: Stuck, Summary: t.Message, Command: t.Command, Since: t.Since,
			Task: t.Task, Trouble: &t,
		}
		if t.Kind == string(SpentBudget) {
			item.Kind, item.gates = SpentBudget, true
		}
		if t.Mend == activation.ByResuming {
			item.Session = &t.Session
		}
		return item
	}), err
}

// taskOf returns the task that a channel's subject is, if it is one.
func taskOf(subject string) *domain.TaskID {
	own, isOwn := strings.CutPrefix(subject, channel.Own("").String())
	if !isOwn {
		return nil
	}
	return domain.Optional(domain.ParseID[domain.TaskID](own))
}

func placeID(kind Kind, channelID uuid.UUID, seq int64) string {
	return fmt.Sprintf("%s-%s-%d", kind, channelID, seq)
}

func mentions(ctx context.Context, tx *store.Tx) ([]Item, error) {
	rows, err := tx.InboxListMentions(ctx, channel.IDOfPerson(tx.Actor), oldestOfKind, tx.Actor.Workspace.ID)
	return domain.Map(rows, func(row query.InboxListMentionsRow) Item {
		return Item{
			ID: placeID(Mention, row.ChannelID, row.MessageSeq), Kind: Mention, Summary: row.Author + " wrote to you in " + row.Handle, Text: row.Body,
			Command: fmt.Sprintf("sinaris read %s --to %d", row.Handle, row.Seq), Since: row.RecordedAt, Task: taskOf(row.Subject),
			Place: &Place{ChannelID: row.ChannelID, Handle: row.Handle, Seq: row.MessageSeq, ReadTo: row.Seq},
		}
	}), err
}

func openStates(ctx context.Context, tx *store.Tx) ([]Item, error) {
	rows, err := tx.InboxListStates(ctx, tx.Actor.Workspace.ID, channel.IDOfPerson(tx.Actor), oldestOfKind)
	return domain.Map(rows, func(row query.InboxListStatesRow) Item {
		return Item{
			ID: placeID(OpenState, row.ChannelID, row.Seq), Kind: OpenState, Since: row.RecordedAt, Task: taskOf(row.Subject),
			Summary: fmt.Sprintf("%s waits on you in %s for %s (%s)", row.Author, row.Handle, row.Key, row.Kind), Command: "sinaris channel brief " + row.Handle,
			Place: &Place{ChannelID: row.ChannelID, Handle: row.Handle, Seq: row.Seq, Key: row.Key},
		}
	}), err
}
