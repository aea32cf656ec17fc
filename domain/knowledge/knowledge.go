// Package knowledge reads tasks, designs, proposals, decisions and memories as one body: to search it, and to trace a file back
// through it. It stores nothing of its own.
package knowledge

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// mostWorkspaces is how many one search covers.
const mostWorkspaces = 10_000

// Kind is a kind of item.
type Kind string

// The kinds.
const (
	Task     Kind = "task"
	Design   Kind = "design"
	Proposal Kind = "proposal"
	Decision Kind = "decision"
	Memory   Kind = "memory"
)

// Kinds returns them all.
func Kinds() []Kind {
	return []Kind{Task, Design, Proposal, Decision, Memory}
}

func (k Kind) id(number int64) string {
	return map[Kind]fmt.Stringer{
		Task: domain.TaskID(number), Design: domain.PhaseID(number), Proposal: domain.ProposalID(number),
		Decision: domain.DecisionID(number), Memory: domain.MemoryID(number),
	}[k].String()
}

// Item is one piece of knowledge.
type Item struct {
	Kind    Kind      `json:"kind" enum:"task,design,proposal,decision,memory"`
	ID      string    `json:"id"`
	Title   string    `json:"title" doc:"For a decision its question, and for a memory its text."`
	Excerpt string    `json:"excerpt" doc:"For a decision, its answer."`
	Status  string    `json:"status,omitempty" doc:"That of a task; rejected for such a proposal; stale for such a memory of a file."`
	Path    string    `json:"path" doc:"A document's file, or the file by which a task was found. Otherwise it is empty."`
	At      time.Time `json:"at"`
}

// Match is an item that a search found.
type Match struct {
	Item
	Score         float64   `json:"score" doc:"1 for the best."`
	WorkspaceID   uuid.UUID `json:"workspace_id"`
	WorkspaceName string    `json:"workspace_name"`
}

// Service answers from what the other capabilities have stored.
type Service struct {
	store *store.Store
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store}
}

// SearchRequest asks for the items that have some words.
type SearchRequest struct {
	Text    string `query:"q" doc:"Words, or the path of a file that tasks have changed."`
	Kind    Kind   `query:"kind" doc:"Only task, design, proposal, decision or memory."`
	AnyWord bool   `query:"any" doc:"Whether one of the words is enough."`
	Limit   int    `query:"limit" doc:"50 by default, and up to 500."`
}

// Search covers the actor's workspace, best first.
func (s *Service) Search(ctx context.Context, actor domain.Actor, request SearchRequest) (domain.List[Match], error) {
	if err := actor.Require(domain.Read); err != nil {
		return domain.List[Match]{}, err
	}
	return search(ctx, s.store.Direct(actor), request, map[uuid.UUID]string{actor.Workspace.ID: actor.Workspace.Name})
}

// SearchEverywhere covers every workspace that the actor may see.
func (s *Service) SearchEverywhere(ctx context.Context, actor domain.Actor, request SearchRequest) (domain.List[Match], error) {
	if err := actor.Require(domain.ListWorkspaces); err != nil {
		return domain.List[Match]{}, err
	}
	return store.Read(ctx, s.store, actor, func(tx *store.Tx) (domain.List[Match], error) {
		visible, err := tx.WorkspaceListForMember(ctx, query.WorkspaceListForMemberParams{UserID: actor.UserID, OnlyID: actor.Scope, MaxRows: mostWorkspaces})
		if err != nil {
			return domain.List[Match]{}, err
		}
		names := map[uuid.UUID]string{}
		for _, workspace := range visible {
			names[workspace.ID] = workspace.Name
		}
		return search(ctx, tx, request, names)
	})
}

func search(ctx context.Context, tx *store.Tx, request SearchRequest, workspaces map[uuid.UUID]string) (domain.List[Match], error) {
	withOneMore, err := domain.Page{Limit: request.Limit}.Open(nil)
	if request.Kind != "" && !slices.Contains(Kinds(), request.Kind) {
		err = domain.Errorf(domain.Invalid, "there is no kind %.100q", request.Kind).Next("use one of %v", Kinds()).With(domain.Details{Field: "kind"})
	}
	if err != nil {
		return domain.List[Match]{}, err
	}
	if err := domain.RequireText("query", request.Text, domain.MaxTitleLength); err != nil {
		return domain.List[Match]{}, err
	}
	rows, err := tx.KnowledgeSearch(ctx, query.KnowledgeSearchParams{
		Text: strings.TrimSpace(request.Text), WorkspaceIDs: slices.Collect(maps.Keys(workspaces)),
		Kind: string(request.Kind), AnyWord: request.AnyWord, MaxRows: withOneMore - 1,
	})
	return domain.List[Match]{Items: domain.Map(rows, func(row query.KnowledgeSearchRow) Match {
		kind := Kind(row.Kind)
		item := Item{Kind: kind, ID: kind.id(row.ID), Title: row.Title, Excerpt: row.Excerpt, Status: row.Status, Path: row.Path, At: row.At}
		if kind == Memory {
			item.Title, item.Excerpt = row.Excerpt, ""
		}
		return Match{item, math.Round(1000*row.Score/cmp.Or(rows[0].Score, 1)) / 1000, row.WorkspaceID, workspaces[row.WorkspaceID]}
	})}, err
}
