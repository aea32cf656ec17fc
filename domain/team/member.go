package team

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/billing"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/workspace"
)

// Member is a user in a workspace.
type Member struct {
	User  User        `json:"user"`
	Role  domain.Role `json:"role" enum:"viewer,member,maintainer,admin"`
	Since time.Time   `json:"since"`
}

// MemberResult is the answer that carries one member.
type MemberResult struct {
	Member Member `json:"member"`
}

// MemberRequest gives a user a role.
type MemberRequest struct {
	Email string      `json:"email" doc:"Or the user's name or id."`
	Role  domain.Role `json:"role,omitempty" doc:"viewer, member, maintainer or admin. A new member's is member by default."`
}

type memberData struct {
	UserID uuid.UUID   `json:"user_id"`
	Role   domain.Role `json:"role,omitempty"`
	Was    domain.Role `json:"was,omitempty"`
}

// Members lists those of the workspace.
func (s *Service) Members(ctx context.Context, actor domain.Actor, page domain.Page) (list domain.List[Member], err error) {
	if err := actor.Require(domain.Read); err != nil {
		return list, err
	}
	var after uuid.UUID
	limit, err := page.Open(&after)
	if err != nil {
		return list, err
	}
	rows, err := s.store.Direct(actor).MembershipList(ctx, actor.Workspace.ID, after, limit)
	if err != nil {
		return list, err
	}
	members := domain.Map(rows, func(row query.MembershipListRow) Member {
		return Member{userOf(row.User), domain.Role(row.Role), row.CreatedAt}
	})
	return domain.Cut(page, members, func(m Member) uuid.UUID { return m.User.ID })
}

// AddMember lets a user in, or gives a member another role.
func (s *Service) AddMember(ctx context.Context, actor domain.Actor, request MemberRequest) (MemberResult, error) {
	return s.change(ctx, actor, request.Email, func(tx *store.Tx, was Member) (Member, error) {
		member := Member{was.User, cmp.Or(request.Role, was.Role, domain.Member), cmp.Or(was.Since, tx.Now)}
		if !slices.Contains(domain.Roles(), member.Role) {
			return member, domain.Errorf(domain.Invalid, "there is no role %.100q", request.Role).
				Next("use viewer, member, maintainer or admin").With(domain.Details{Field: "role"})
		}
		if err := checkAdmin(member.Role == domain.Admin, member.User.Service); err != nil || member.Role == was.Role {
			return member, err
		}
		err := workspace.SetRole(ctx, tx, was.User.ID, member.Role)
		fact := was.fact(feed.MemberChanged, "made a "+string(member.Role)+" of", member.Role)
		switch {
		case err != nil:
		case was.Role == "":
			fact.Type = feed.MemberAdded
			billing.Check(tx, billing.Members)
			err = channel.Admit(ctx, tx.As(was.User.in(actor.Workspace)))
		case !member.Role.Covers(domain.Member):
			err = lifecycle.FreeClaims(ctx, tx, was.User.ID, nil)
		}
		if err != nil {
			return member, err
		}
		return member, feed.Record(ctx, tx, fact)
	})
}

// RemoveMember shuts a user out, and frees the tasks that their sessions hold. What they did stays on the record.
func (s *Service) RemoveMember(ctx context.Context, actor domain.Actor, reference string) (MemberResult, error) {
	return s.change(ctx, actor, reference, func(tx *store.Tx, was Member) (Member, error) {
		if was.Role == "" {
			return was, domain.Errorf(domain.NotFound, "%s is no member of this workspace", was.User.Handle()).Next("sinaris member list")
		}
		if err := workspace.RemoveMember(ctx, tx, was.User.ID); err != nil {
			return was, err
		}
		if err := lifecycle.FreeClaims(ctx, tx, was.User.ID, nil); err != nil {
			return was, err
		}
		if err := channel.Dismiss(ctx, tx.As(was.User.in(actor.Workspace))); err != nil {
			return was, err
		}
		return was, feed.Record(ctx, tx, was.fact(feed.MemberRemoved, "removed", ""))
	})
}

// change gives edit a user with their present role, which is empty if they are no member. It keeps the workspace's last admin.
func (s *Service) change(ctx context.Context, actor domain.Actor, reference string, edit func(*store.Tx, Member) (Member, error)) (MemberResult, error) {
	if err := actor.Require(domain.ManageMembers); err != nil {
		return MemberResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (MemberResult, error) {
		if err := tx.LockGraph(ctx, actor.Workspace.ID); err != nil {
			return MemberResult{}, err
		}
		user, err := Find(ctx, tx, reference)
		if err != nil {
			return MemberResult{}, err
		}
		row, err := tx.MembershipGet(ctx, actor.Workspace.ID, user.ID)
		if err != nil && !db.IsMissing(err) {
			return MemberResult{}, err
		}
		member, err := edit(tx, Member{user, domain.Role(row.Role), row.CreatedAt})
		if err != nil {
			return MemberResult{}, err
		}
		hasAdmin, err := tx.MembershipHasAdmin(ctx, actor.Workspace.ID)
		if err != nil {
			return MemberResult{}, err
		}
		if !hasAdmin {
			return MemberResult{}, lastAdmin(user, "this workspace")
		}
		return MemberResult{member}, nil
	})
}

func (m Member) fact(event feed.Type, summary string, role domain.Role) feed.Fact {
	return feed.Fact{Type: event, Subject: m.User.Handle(), Summary: summary, Data: memberData{m.User.ID, role, m.Role}, IsAudited: true}
}

func (u User) in(w *domain.Workspace) domain.Actor {
	return domain.Actor{Kind: domain.Person, UserID: u.ID, UserName: u.Name, Workspace: w}
}

// Loss is access that a user no longer has: all of it, or that of one token.
type Loss struct {
	User  User
	Token *uuid.UUID
	// Scope is the only workspace that it reached, if there was one.
	Scope   *uuid.UUID
	Summary string
}

// CutOff frees the claims that were held by some access, and has the user's sockets check theirs, in each of their workspaces.
func CutOff(ctx context.Context, tx *store.Tx, loss Loss) error {
	rows, err := tx.WorkspaceListForMember(ctx, query.WorkspaceListForMemberParams{UserID: loss.User.ID, OnlyID: loss.Scope, MaxRows: math.MaxInt32})
	for _, row := range rows {
		inside := tx.Actor
		inside.Workspace = workspace.Entered(row)
		if err := lifecycle.FreeClaims(ctx, tx.As(inside), loss.User.ID, loss.Token); err != nil {
			return err
		}
		fact := feed.Fact{Type: feed.MemberCutOff, Subject: loss.User.Handle(), Summary: loss.Summary, Data: memberData{UserID: loss.User.ID}}
		if err := feed.Record(ctx, tx.As(inside), fact); err != nil {
			return err
		}
	}
	return err
}
