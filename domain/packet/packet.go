// Package packet gathers what a session needs to work on one task, within a budget.
//
// A claim notes the revision of each document that the task comes from. Revisions never change, so that is
// a snapshot: the packet quotes those until the owner acknowledges a newer design.
package packet

import (
	"cmp"
	"context"
	"strings"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/memory"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// The budget of a packet, in bytes of its Markdown.
const (
	DefaultBudget = 24_000
	LeastBudget   = 2_000
)

const mostMemories = 5

// Request sizes a packet.
type Request struct {
	Budget int `query:"budget" doc:"The most bytes of Markdown: 24,000 by default, and at least 2,000. Criteria and checks are never cut."`
}

// Packet is one task and all that it was designed from.
type Packet struct {
	Task         task.Task           `json:"task"`
	Checks       proof.Checks        `json:"checks" nullable:"false"`
	DesignChange string              `json:"design_change,omitempty" doc:"While the task is flagged: how its design changed."`
	Attempts     []task.Attempt      `json:"attempts" nullable:"false" doc:"Oldest first, with what each reported, saved and was told by its reviewer."`
	Decisions    []decision.Decision `json:"decisions" nullable:"false" doc:"Its own, then those of its dependencies, its phase and the project."`
	Dependencies []Dependency        `json:"dependencies" nullable:"false"`
	Documents    []Document          `json:"documents" nullable:"false" doc:"Its design, proposal and guide, as they were at the claim."`
	Notes        []Note              `json:"notes" nullable:"false"`
	Memories     []memory.Memory     `json:"memories" nullable:"false" doc:"Those that share words with its title, paths or description, best first."`
	Files        []File              `json:"files,omitempty" doc:"Those to read first. Only the CLI can add them, as the Hub has no checkout."`
	Truncated    bool                `json:"truncated" doc:"Whether text was cut to fit the budget."`
}

// Result is the answer that carries a packet.
type Result struct {
	Context Packet `json:"context"`
}

// Dependency is what a task that this one waited for has reported.
type Dependency struct {
	ID      domain.TaskID  `json:"id"`
	Title   string         `json:"title"`
	Status  task.Status    `json:"status"`
	Proof   task.Assurance `json:"proof,omitempty"`
	Doubts  proof.Doubts   `json:"doubts,omitempty"`
	Message string         `json:"message"`
	Change  *task.Change   `json:"change,omitempty"`
}

// Document is the parts of one revision that bear on the task.
type Document struct {
	Kind     document.Kind      `json:"kind" enum:"guide,proposal,phase"`
	Title    string             `json:"title"`
	Revision int32              `json:"revision"`
	Paths    []string           `json:"paths" nullable:"false"`
	Sections []document.Excerpt `json:"sections" nullable:"false"`
}

// Note is something that was written on the task.
type Note struct {
	Author string `json:"author"`
	Body   string `json:"body"`
}

// File is a place in the checkout that bears on the task.
type File struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty"`
}

// Topic returns the words by which memories and files are found for the task.
func (p Packet) Topic() string {
	const mostBodyBytes = 300
	topic := strings.Join(append([]string{p.Task.Title, domain.Head(p.Task.Body, mostBodyBytes)}, p.Task.Paths...), " ")
	return domain.Head(topic, domain.MaxLineLength)
}

// Service builds packets.
type Service struct {
	store *store.Store
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store}
}

// Show returns a task's packet. One that no one is working on quotes the latest revisions.
func (s *Service) Show(ctx context.Context, actor domain.Actor, reference string, request Request) (Result, error) {
	if err := actor.Require(domain.Read); err != nil {
		return Result{}, err
	}
	budget := cmp.Or(request.Budget, DefaultBudget)
	if budget < LeastBudget {
		return Result{}, domain.Errorf(domain.Invalid, "a packet needs a budget of at least %d bytes", LeastBudget).
			Next("leave it out for %d", DefaultBudget).With(domain.Details{Field: "budget"})
	}
	whole, err := store.Read(ctx, s.store, actor, func(tx *store.Tx) (Packet, error) { return gather(ctx, tx, reference) })
	if err != nil {
		return Result{}, err
	}
	return Result{whole.within(budget)}, nil
}

func gather(ctx context.Context, tx *store.Tx, reference string) (Packet, error) {
	detail, err := task.DetailOf(ctx, tx, reference)
	if err != nil {
		return Packet{}, err
	}
	p := Packet{Task: detail.Task, Checks: detail.Checks, DesignChange: detail.DesignChange, Attempts: detail.Attempts, Notes: []Note{}}
	for _, note := range detail.Notes {
		p.Notes = append(p.Notes, Note{Author: note.Author.Name, Body: note.Text()})
	}
	if p.Dependencies, err = reportsOf(ctx, tx, detail.Dependencies); err != nil {
		return Packet{}, err
	}
	if p.Documents, err = p.documents(ctx, tx); err != nil {
		return Packet{}, err
	}
	if p.Memories, err = memory.Recall(ctx, tx, memory.QueryRequest{Text: p.Topic(), Limit: mostMemories}); err != nil {
		return Packet{}, err
	}
	decisions, err := tx.DecisionListApplying(ctx, query.DecisionListApplyingParams{
		WorkspaceID: tx.Actor.Workspace.ID, TaskID: int64(p.Task.ID), PhaseID: int64(domain.ValueOr(p.Task.Phase, 0)), MaxRows: task.ShownRelatives,
		Related: append(domain.Numbers(p.Task.DependsOn), int64(domain.ValueOr(p.Task.Parent, 0))),
	})
	p.Decisions = domain.Map(decisions, decision.Of)
	return p, err
}

func reportsOf(ctx context.Context, tx *store.Tx, blockers []task.Summary) ([]Dependency, error) {
	reports := make([]Dependency, len(blockers))
	for i, blocker := range blockers {
		last, err := task.AttemptsOf(ctx, tx, blocker.ID, 1)
		if err != nil {
			return nil, err
		}
		reports[i] = Dependency{ID: blocker.ID, Title: blocker.Title, Status: blocker.Status, Proof: blocker.Proof, Doubts: blocker.Doubts}
		if len(last) > 0 {
			reports[i].Message, reports[i].Change = last[0].Message, last[0].Change
		}
	}
	return reports, nil
}

func (p Packet) documents(ctx context.Context, tx *store.Tx) ([]Document, error) {
	latest, err := tx.TaskGetRevisions(ctx, tx.Actor.Workspace.ID, int64(p.Task.ID))
	if err != nil {
		return nil, err
	}
	sources := task.Sources{Guide: latest.GuideRevision, Proposal: latest.ProposalRevision, Design: latest.DesignRevision}
	if p.Task.Owner != nil {
		sources = p.Attempts[len(p.Attempts)-1].Sources
	}
	documents := []Document{}
	for _, wanted := range []query.RevisionGetParams{
		{Kind: string(document.PhaseKind), Key: latest.PhaseKey, Number: sources.Design},
		{Kind: string(document.ProposalKind), Key: latest.ProposalKey, Number: min(sources.Proposal, latest.ProposalRevision)},
		{Kind: string(document.GuideKind), Key: string(document.GuideKind), Number: sources.Guide},
	} {
		if wanted.WorkspaceID = tx.Actor.Workspace.ID; wanted.Number == 0 {
			continue
		}
		row, err := tx.RevisionGet(ctx, wanted)
		if err != nil {
			return nil, err
		}
		kind := document.Kind(row.Kind)
		documents = append(documents, Document{
			Kind: kind, Title: row.Title, Revision: row.Number, Paths: row.Paths, Sections: kind.Excerpts(document.FilesOf(row.Paths, row.Contents)),
		})
	}
	return documents, nil
}
