package channel

import (
	"context"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// Participant is a person, session or service that takes part in channels.
type Participant struct {
	ID   uuid.UUID `json:"id"`
	Kind string    `json:"kind" enum:"human,agent,service"`
	Name string    `json:"name"`
}

// Register makes the transaction's actor a participant, if it is not one yet.
func Register(ctx context.Context, tx *store.Tx) (Participant, error) {
	key, kind := registration(tx.Actor)
	participant := Participant{ID: deriveID(key), Kind: kind, Name: tx.Actor.Name()}
	return participant, tx.ParticipantRegister(ctx, query.ParticipantRegisterParams{
		WorkspaceID: tx.Actor.Workspace.ID, ID: participant.ID, Key: key, Kind: kind, Name: participant.Name, Now: tx.Now,
	})
}

// Rename gives the actor's participant the actor's present name.
func Rename(ctx context.Context, tx *store.Tx) error {
	key, _ := registration(tx.Actor)
	return tx.ParticipantRename(ctx, tx.Actor.Name(), tx.Actor.Workspace.ID, deriveID(key))
}

// registration returns the key that an actor's participant id is derived from.
func registration(actor domain.Actor) (key, kind string) {
	switch {
	case actor.Kind == domain.Person:
		return "sinaris:user/" + actor.UserID.String(), "human"
	case actor.Session != nil:
		return "sinaris:session/" + actor.Session.ID.String(), "agent"
	default:
		return "sinaris:agent-of/" + actor.UserID.String(), "agent"
	}
}
