package channel

import (
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

const rolePrefix = ownStore + ":role/"

// Participant is a person, session, role or service that takes part in channels.
type Participant struct {
	ID   uuid.UUID `json:"id"`
	Kind string    `json:"kind" enum:"human,agent,service"`
	Name string    `json:"name"`
}

// Registration is all that is known of a participant.
type Registration struct {
	Participant
	Key     string     `json:"key" doc:"What its id is derived from."`
	IsRole  bool       `json:"role,omitempty"`
	HeldBy  *uuid.UUID `json:"held_by,omitempty" doc:"The session that acts as the role."`
	Retired bool       `json:"retired,omitempty"`
}

// ParticipantResult is the answer that carries one participant.
type ParticipantResult struct {
	Participant Registration `json:"participant"`
}

func registrationOf(row query.Participant) Registration {
	return Registration{Participant{row.ID, row.Kind, row.Name}, row.Key, strings.HasPrefix(row.Key, rolePrefix), row.HeldBy, row.Retired}
}

// keyOf returns the key that an actor's participant id is derived from.
func keyOf(actor domain.Actor) (key, kind string) {
	switch {
	case actor.Kind == domain.Person:
		return "sinaris:user/" + actor.UserID.String(), "human"
	case actor.Session != nil:
		return "sinaris:session/" + actor.Session.ID.String(), "agent"
	default:
		return "sinaris:agent-of/" + actor.UserID.String(), "agent"
	}
}

func participantOf(actor domain.Actor) Participant {
	key, kind := keyOf(actor)
	return Participant{ID: deriveID(key), Kind: kind, Name: actor.Name()}
}

// Register makes the transaction's actor a participant, if it is not one yet.
func Register(ctx context.Context, tx *store.Tx) (Participant, error) {
	key, _ := keyOf(tx.Actor)
	participant := participantOf(tx.Actor)
	return participant, register(ctx, tx, key, participant)
}

func register(ctx context.Context, tx *store.Tx, key string, p Participant) error {
	return tx.ParticipantRegister(ctx, query.ParticipantRegisterParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: p.ID, Key: key, Kind: p.Kind, Name: p.Name, RegistrarID: tx.Actor.UserID, Now: tx.Now,
	})
}

// Admit is [Register] for a person who joins the workspace, and who may have been in it before.
func Admit(ctx context.Context, tx *store.Tx) error {
	if _, err := Register(ctx, tx); err != nil {
		return err
	}
	return Revive(ctx, tx)
}

// Dismiss retires the participant of a person who has left the workspace.
func Dismiss(ctx context.Context, tx *store.Tx) error {
	return tx.ParticipantRetire(ctx, tx.Actor.Workspace.ID, participantOf(tx.Actor).ID)
}

// Revive brings the actor's participant out of any retirement, under the actor's present name.
func Revive(ctx context.Context, tx *store.Tx) error {
	return tx.ParticipantRevive(ctx, tx.Actor.Name(), tx.Actor.Workspace.ID, participantOf(tx.Actor).ID)
}

// RegisterRequest makes a participant that is neither a person nor a session.
type RegisterRequest struct {
	Name string `json:"name" doc:"Its address, with no @."`
	Key  string `json:"key,omitempty" doc:"UNIT:REST, for a service. With none, it is a role."`
}

// RegisterParticipant makes a role or a service. The same key again revives it, under the name now given.
func (s *Service) RegisterParticipant(ctx context.Context, actor domain.Actor, r RegisterRequest) (ParticipantResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return ParticipantResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (ParticipantResult, error) {
		registered, err := Enrol(ctx, tx, r)
		if err != nil {
			return ParticipantResult{}, err
		}
		return ParticipantResult{registered}, feed.Record(ctx, tx, feed.Fact{Type: feed.ParticipantRegistered, Summary: "registered @" + registered.Name})
	})
}

// Enrol is [Service.RegisterParticipant] inside another use case. It leaves the participant's row locked.
func Enrol(ctx context.Context, tx *store.Tx, r RegisterRequest) (Registration, error) {
	name := strings.TrimPrefix(r.Name, "@")
	if err := domain.RequireText("name", name, domain.MaxNameLength); err != nil {
		return Registration{}, err
	}
	if names := mentionsIn("@" + name); len(names) != 1 || names[0] != name {
		return Registration{}, domain.Errorf(domain.Invalid, "%q could not be mentioned", name).
			Next("use letters, digits and ._- with a letter or digit at each end").With(domain.Details{Field: "name"})
	}
	key, kind := rolePrefix+strings.ToLower(name), "agent"
	if r.Key != "" {
		key, kind = r.Key, "service"
		if err := checkKey("key", key); err != nil {
			return Registration{}, err
		}
	}
	// A subject's channel has the id that this key would.
	if strings.HasPrefix(key, "subject:") {
		return Registration{}, domain.Errorf(domain.Invalid, "a key cannot start with subject:").Next("use another unit").With(domain.Details{Field: "key"})
	}
	workspace, id := tx.Actor.Workspace.ID, deriveID(key)
	namesakes, err := tx.ParticipantListNamed(ctx, workspace, name)
	if err == nil && r.Key == "" && len(namesakes) > 0 && !slices.ContainsFunc(namesakes, func(p query.Participant) bool { return p.ID == id }) {
		err = domain.Errorf(domain.IDConflict, "@%s is the address of another participant", name).Next("give the role another name")
	}
	if err != nil {
		return Registration{}, err
	}
	if err := register(ctx, tx, key, Participant{id, kind, name}); err != nil {
		return Registration{}, err
	}
	if err := tx.ParticipantRevive(ctx, name, workspace, id); err != nil {
		return Registration{}, err
	}
	row, err := tx.ParticipantGet(ctx, workspace, id)
	if err == nil && kind == "service" && row.RegistrarID != tx.Actor.UserID {
		err = domain.Errorf(domain.IDConflict, "another user has registered the key %s", key).Next("choose another")
	}
	return registrationOf(row), err
}

// Hold gives a role to a session, or with nil to none. Whether its last holder still lives is the caller's to judge.
func Hold(ctx context.Context, tx *store.Tx, role Registration, session *uuid.UUID) (ParticipantResult, error) {
	role.HeldBy = session
	return ParticipantResult{role}, tx.ParticipantHold(ctx, session, tx.Actor.Workspace.ID, role.ID)
}

// Retire takes a participant's address out of use. Its entries and its mail stay.
func (s *Service) Retire(ctx context.Context, actor domain.Actor, address string) (ParticipantResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return ParticipantResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (ParticipantResult, error) {
		row, err := resolve(ctx, tx, address)
		if err != nil {
			return ParticipantResult{}, err
		}
		if row.Kind == "human" || row.RegistrarID != actor.UserID {
			return ParticipantResult{}, domain.Errorf(domain.Forbidden, "@%s is a person, or was registered by someone else", row.Name).
				Next("retire only your own sessions, roles and services")
		}
		if belongsToAnother(actor, row) {
			return ParticipantResult{}, domain.Errorf(domain.Forbidden, "@%s is another session, or a role that one holds", row.Name).Next("ask your user to do it")
		}
		row.Retired, row.HeldBy = true, nil
		retired := feed.Fact{Type: feed.ParticipantRetired, Summary: "retired @" + row.Name}
		if err := tx.ParticipantRetire(ctx, row.WorkspaceID, row.ID); err != nil {
			return ParticipantResult{}, err
		}
		return ParticipantResult{registrationOf(row)}, feed.Record(ctx, tx, retired)
	})
}

func belongsToAnother(actor domain.Actor, p query.Participant) bool {
	isHeldByAnother := p.HeldBy != nil && (actor.Session == nil || *p.HeldBy != actor.Session.ID)
	isAnotherSession := p.Kind == "agent" && !registrationOf(p).IsRole && p.ID != participantOf(actor).ID
	return actor.Kind != domain.Person && (isHeldByAnother || isAnotherSession)
}

// Participants lists them all, the retired too.
func (s *Service) Participants(ctx context.Context, actor domain.Actor, page domain.Page) (all domain.List[Registration], err error) {
	if err := actor.Require(domain.Read); err != nil {
		return all, err
	}
	var after uuid.UUID
	limit, err := page.Open(&after)
	if err != nil {
		return all, err
	}
	rows, err := s.store.Direct(actor).ParticipantList(ctx, actor.Workspace.ID, after, limit)
	if err != nil {
		return all, err
	}
	return domain.Cut(page, domain.Map(rows, registrationOf), func(r Registration) uuid.UUID { return r.ID })
}

// IDOfPerson returns the participant that is the actor's user, even if the actor is one of their agents.
func IDOfPerson(actor domain.Actor) uuid.UUID {
	actor.Kind = domain.Person
	return participantOf(actor).ID
}
