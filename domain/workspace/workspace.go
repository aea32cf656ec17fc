// Package workspace owns workspaces, who may enter them, and their settings.
package workspace

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// Workspace is one project, however many clones and worktrees it has.
type Workspace struct {
	ID        uuid.UUID   `json:"id"`
	Name      string      `json:"name"`
	Archived  bool        `json:"archived" doc:"Whether it can only be read."`
	Settings  Settings    `json:"settings"`
	Assets    AssetStatus `json:"assets" enum:"current,missing,modified,unsupported,upgrade_available" doc:"Those of the checkout that was reported last."`
	Checkouts []Checkout  `json:"checkouts" nullable:"false" doc:"The last 10 to be reported."`
	CreatedAt time.Time   `json:"created_at"`
}

// Result is the answer that carries one workspace.
type Result struct {
	Workspace Workspace `json:"workspace"`
}

// CreateRequest asks for a new workspace.
type CreateRequest struct {
	Name string `json:"name" doc:"What people call the project."`
}

// Service carries out the use cases of workspaces.
type Service struct {
	store *store.Store
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store}
}

// Create makes a workspace, with the actor's user as its admin.
func (s *Service) Create(ctx context.Context, actor domain.Actor, request CreateRequest) (Result, error) {
	if err := actor.Require(domain.CreateWorkspace); err != nil {
		return Result{}, err
	}
	if actor.IsService {
		return Result{}, domain.Errorf(domain.Forbidden, "a service account may not create a workspace, which would have no person as its admin").
			Next("have a person create it, and add this account as a member")
	}
	if err := domain.RequireText("name", request.Name, domain.MaxNameLength); err != nil {
		return Result{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) {
		row, err := tx.WorkspaceCreate(ctx, domain.NewID(), domain.OneLine(request.Name), tx.Now)
		if err != nil {
			return Result{}, err
		}
		tx.Actor.Workspace = Entered(row)
		if err := SetRole(ctx, tx, actor.UserID, domain.Admin); err != nil {
			return Result{}, err
		}
		if _, err := channel.Register(ctx, tx); err != nil {
			return Result{}, err
		}
		created := feed.Fact{Type: feed.WorkspaceCreated, Summary: "created the workspace"}
		return Result{describe(tx.Actor.Workspace)}, feed.Record(ctx, tx, created)
	})
}

// Enter returns the actor inside a workspace. It is the only way in, so this is where membership
// and a token's scope are checked.
func (s *Service) Enter(ctx context.Context, actor domain.Actor, id string) (domain.Actor, error) {
	if err := actor.Require(domain.ListWorkspaces); err != nil {
		return domain.Actor{}, err
	}
	workspaceID, err := uuid.Parse(id)
	if err != nil {
		return domain.Actor{}, domain.NoSuchWorkspace()
	}
	row, err := s.store.Direct(actor).WorkspaceGetForMember(ctx, workspaceID, actor.UserID)
	if db.IsMissing(err) {
		return domain.Actor{}, domain.NoSuchWorkspace()
	}
	if err != nil {
		return domain.Actor{}, err
	}
	return EnterFound(actor, row.Workspace, domain.Role(row.Role))
}

// EnterFound is [Service.Enter] for a workspace that has been read already, with the role that the actor's user has in it.
func EnterFound(actor domain.Actor, row query.Workspace, role domain.Role) (domain.Actor, error) {
	if actor.Scope != nil && *actor.Scope != row.ID {
		return domain.Actor{}, domain.NoSuchWorkspace()
	}
	actor.Workspace, actor.Role, actor.Session = Entered(row), role, nil
	return actor, nil
}

// Get returns the workspace that the actor has entered.
func (s *Service) Get(ctx context.Context, actor domain.Actor) (Result, error) {
	if err := actor.Require(domain.Read); err != nil {
		return Result{}, err
	}
	return resultOf(ctx, s.store.Direct(actor), actor.Workspace)
}

// List returns the workspaces that the actor may enter, oldest first.
func (s *Service) List(ctx context.Context, actor domain.Actor, page domain.Page) (domain.List[Workspace], error) {
	if err := actor.Require(domain.ListWorkspaces); err != nil {
		return domain.List[Workspace]{}, err
	}
	params := query.WorkspaceListForMemberParams{UserID: actor.UserID, OnlyID: actor.Scope}
	var err error
	if params.MaxRows, err = page.Open(&params.After); err != nil {
		return domain.List[Workspace]{}, err
	}
	rows, err := s.store.Direct(actor).WorkspaceListForMember(ctx, params)
	if err != nil {
		return domain.List[Workspace]{}, err
	}
	workspaces, err := withCheckouts(ctx, s.store.Direct(actor), domain.Map(rows, func(row query.Workspace) Workspace { return describe(Entered(row)) }))
	if err != nil {
		return domain.List[Workspace]{}, err
	}
	return domain.Cut(page, workspaces, func(w Workspace) uuid.UUID { return w.ID })
}

// Entered returns a workspace as an actor carries it.
func Entered(row query.Workspace) *domain.Workspace {
	return &domain.Workspace{
		ID:               row.ID,
		Name:             row.Name,
		Lease:            time.Duration(row.LeaseMS) * time.Millisecond,
		ContextSnapshots: row.ContextSnapshots,
		RequireDesign:    row.RequireDesign,
		Review:           domain.ReviewPolicy(row.Review),
		ReviewLimit:      row.ReviewLimit,
		AttemptLimit:     row.AttemptLimit,
		WakesPaused:      row.Wakes == WakesPaused,
		IsArchived:       row.IsArchived,
		Budget: domain.Budget{
			WakeDepth: row.WakeDepth, SessionWakes: row.SessionWakes, WorkspaceWakes: row.WorkspaceWakes,
			SessionTokens: row.SessionTokens, WorkspaceTokens: row.WorkspaceTokens, SessionCost: row.SessionCost, WorkspaceCost: row.WorkspaceCost,
		},
		CreatedAt: row.CreatedAt,
	}
}

func describe(w *domain.Workspace) Workspace {
	return Workspace{
		ID:        w.ID,
		Name:      w.Name,
		Archived:  w.IsArchived,
		Assets:    Missing,
		Checkouts: []Checkout{},
		Settings: Settings{
			Lease: formatLease(w.Lease), ContextSnapshots: w.ContextSnapshots, RequireDesign: w.RequireDesign,
			Review: w.Review, ReviewLimit: w.ReviewLimit, AttemptLimit: w.AttemptLimit,
			Wakes: map[bool]string{false: WakesOn, true: WakesPaused}[w.WakesPaused], Budget: w.Budget,
		},
		CreatedAt: w.CreatedAt,
	}
}
