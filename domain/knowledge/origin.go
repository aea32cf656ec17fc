package knowledge

import (
	"context"
	"fmt"
	"slices"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/memory"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task/diagnosis"
)

// mostOfAKind bounds the tasks, the decisions and the memories of an origin.
const mostOfAKind = 50

// Origin is what shaped a file.
type Origin struct {
	Path    string             `json:"path"`
	Summary string             `json:"summary"`
	Items   []Cause            `json:"items" nullable:"false" doc:"Its latest 50 tasks, then their designs, proposals and decisions, then its memories."`
	Reasons []diagnosis.Reason `json:"reasons" nullable:"false" doc:"The same, as any answer to why has them. Each code is a kind."`
}

// Cause is an item with its edges towards the file.
type Cause struct {
	Item
	Via []string `json:"via" nullable:"false" doc:"The ids of the items through which it bears on the file. None if it does so itself."`
}

// OriginRequest names a file or a folder.
type OriginRequest struct {
	Path string `query:"path" doc:"From the checkout's root. A folder stands for every file in it."`
}

// Origin traces a file back from the completions that changed it.
func (s *Service) Origin(ctx context.Context, actor domain.Actor, request OriginRequest) (Origin, error) {
	if err := actor.Require(domain.Read); err != nil {
		return Origin{}, err
	}
	path, err := domain.CleanPath("path", request.Path)
	if err != nil {
		return Origin{}, err
	}
	return store.Read(ctx, s.store, actor, func(tx *store.Tx) (Origin, error) {
		t := trace{Tx: tx, path: path, via: map[string][]string{}}
		for _, step := range []func(context.Context) error{t.addTasks, t.addPlans, t.addDecisions, t.addMemories} {
			if err := step(ctx); err != nil {
				return Origin{}, err
			}
		}
		return t.origin(), nil
	})
}

// trace is an origin on its way.
type trace struct {
	*store.Tx
	path                     string
	items                    []Item
	via                      map[string][]string
	tasks, phases, proposals []int64
}

func (t *trace) link(from, towards string) {
	if !slices.Contains(t.via[from], towards) {
		t.via[from] = append(t.via[from], towards)
	}
}

func (t *trace) addTasks(ctx context.Context) error {
	rows, err := t.TaskListByFile(ctx, t.Actor.Workspace.ID, t.path, mostOfAKind)
	for _, row := range rows {
		t.tasks = append(t.tasks, row.ID)
		t.items = append(t.items, Item{Kind: Task, ID: Task.id(row.ID), Title: row.Title, Excerpt: row.Message, Status: row.Status, At: row.CompletedAt})
		if row.PhaseID != nil {
			t.phases = append(t.phases, *row.PhaseID)
			t.link(Design.id(*row.PhaseID), Task.id(row.ID))
		}
		if row.ProposalID != nil {
			t.proposals = append(t.proposals, *row.ProposalID)
			t.link(Proposal.id(*row.ProposalID), Design.id(*row.PhaseID))
		}
	}
	return err
}

func (t *trace) addPlans(ctx context.Context) error {
	rows, err := t.KnowledgeListPlans(ctx, t.Actor.Workspace.ID, t.phases, t.proposals)
	for _, row := range rows {
		kind := Kind(row.Kind)
		t.items = append(t.items, Item{Kind: kind, ID: kind.id(row.ID), Title: row.Title, Status: row.Status, Path: row.Path, At: row.At})
	}
	return err
}

func (t *trace) addDecisions(ctx context.Context) error {
	rows, err := t.DecisionListBehind(ctx, query.DecisionListBehindParams{
		WorkspaceID: t.Actor.Workspace.ID, TaskIDs: t.tasks, PhaseIDs: t.phases, ProposalIDs: t.proposals, MaxRows: mostOfAKind,
	})
	for _, row := range rows {
		id := Decision.id(row.ID)
		t.items = append(t.items, Item{Kind: Decision, ID: id, Title: shortened(row.Question), Excerpt: shortened(row.Answer), At: *row.AnsweredAt})
		switch {
		case row.TaskID != nil:
			t.link(id, Task.id(*row.TaskID))
		case slices.Contains(t.phases, domain.ValueOr(row.PhaseID, 0)):
			t.link(id, Design.id(*row.PhaseID))
		default:
			t.link(id, Proposal.id(*row.ProposalID))
		}
	}
	return err
}

func (t *trace) addMemories(ctx context.Context) error {
	memories, err := memory.OfPath(ctx, t.Tx, t.path, mostOfAKind)
	for _, m := range memories {
		item := Item{Kind: Memory, ID: m.ID.String(), Title: shortened(m.Body), At: m.CreatedAt}
		if m.Stale {
			item.Status = "stale"
		}
		t.items = append(t.items, item)
	}
	return err
}

func shortened(text string) string {
	const mostBytes = 600
	return domain.Head(text, mostBytes)
}

func (t *trace) origin() Origin {
	o := Origin{Path: t.path, Summary: domain.Counted(len(t.tasks), "task") + " changed " + t.path}
	switch len(t.tasks) {
	case 0:
		o.Summary = "No completed task has recorded a change to " + t.path
	case mostOfAKind:
		o.Summary = fmt.Sprintf("These are the latest %d tasks that changed %s", mostOfAKind, t.path)
	}
	o.Items = domain.Map(t.items, func(item Item) Cause { return Cause{item, append([]string{}, t.via[item.ID]...)} })
	o.Reasons = domain.Map(t.items, func(item Item) diagnosis.Reason {
		command := map[Kind]string{Task: "task show ", Design: "phase show ", Proposal: "proposal show ", Decision: "decision show "}[item.Kind] + item.ID
		if item.Kind == Memory {
			command = "memory list"
		}
		return diagnosis.Reason{
			Code: string(item.Kind), Message: item.ID + ": " + domain.OneLine(item.Title), Hint: "sinaris " + command,
			Task: domain.ParseID[domain.TaskID](item.ID), Phase: domain.ParseID[domain.PhaseID](item.ID),
		}
	})
	return o
}
