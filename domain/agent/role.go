package agent

import (
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// RoleRequest takes a role, or gives it up.
type RoleRequest struct {
	Name string `json:"name" doc:"Such as reviewer. A role that does not exist is made."`
	Drop bool   `json:"drop,omitempty"`
}

// TakeRole makes the actor's session the one that acts as a role. It passes on once its holder is offline, or to a person.
func (s *Service) TakeRole(ctx context.Context, actor domain.Actor, request RoleRequest) (channel.ParticipantResult, error) {
	actor, err := s.WithSession(ctx, actor)
	if err != nil {
		return channel.ParticipantResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (result channel.ParticipantResult, err error) {
		role, err := channel.Enrol(ctx, tx, channel.RegisterRequest{Name: request.Name})
		if err != nil {
			return result, err
		}
		if err := checkRoleIsFree(ctx, tx, role); err != nil {
			return result, err
		}
		holder, fact := &actor.Session.ID, feed.Fact{Type: feed.RoleTaken, Summary: "took the role @" + role.Name}
		if request.Drop {
			if role.HeldBy == nil {
				return result, domain.Errorf(domain.NotOwner, "no one holds @%s", role.Name).Next("sinaris participant list")
			}
			holder, fact = nil, feed.Fact{Type: feed.RoleDropped, Summary: "freed the role @" + role.Name}
		}
		if result, err = channel.Hold(ctx, tx, role, holder); err != nil {
			return result, err
		}
		return result, feed.Record(ctx, tx, fact)
	})
}

func checkRoleIsFree(ctx context.Context, tx *store.Tx, role channel.Registration) error {
	if role.HeldBy == nil || *role.HeldBy == tx.Actor.Session.ID || tx.Actor.Require(domain.OverrideClaim) == nil {
		return nil
	}
	holder, err := Find(ctx, tx, role.HeldBy.String())
	if err != nil || StateOf(tx, holder) == Offline {
		return err
	}
	return domain.Errorf(domain.AlreadyClaimed, "%s acts as @%s", holder.Alias, role.Name).
		Next("wait until it drops the role or goes offline").With(domain.Details{Owner: holder.ID.String()})
}
