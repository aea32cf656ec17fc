package channel

import (
	"context"
	"strings"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// find returns the channel that an id, handle, key, own subject or @address names. One that has no row yet has no LastSeq.
func find(ctx context.Context, tx *store.Tx, name string) (query.Channel, error) {
	if err := domain.CheckText("channel", name, domain.MaxLineLength); err != nil {
		return query.Channel{}, err
	}
	if address, isAddress := strings.CutPrefix(name, "@"); isAddress {
		owner, err := resolve(ctx, tx, address)
		if err != nil {
			return query.Channel{}, err
		}
		subject := Own(owner.ID.String())
		return storedOr(ctx, tx, query.Channel{ID: subject.ChannelID(), Subject: subject.String(), Handle: handleFrom(owner.Name), OwnerID: &owner.ID})
	}
	if id, isOwn := parseOwnID(name); isOwn {
		return findOwn(ctx, tx, id)
	}
	var row query.Channel
	id, err := uuid.Parse(name)
	if err == nil {
		row, err = tx.ChannelGet(ctx, tx.Actor.Workspace.ID, id)
	} else {
		row, err = tx.ChannelGetByName(ctx, tx.Actor.Workspace.ID, name)
	}
	if db.IsMissing(err) && id.Version() == 5 {
		if subject, err := unwrittenSubject(ctx, tx, id); err != nil {
			return row, err
		} else if subject != "" {
			return find(ctx, tx, subject)
		}
	}
	if db.IsMissing(err) {
		err = domain.Errorf(domain.NotFound, "this workspace has no channel %.300q", name).
			Next("see `sinaris channel list`, open it with `sinaris channel open`, or write @NAME for a participant")
	}
	return row, err
}

// unwrittenSubject names the subject or address of ours whose channel will have an id, or returns "". A hash cannot be
// undone, so it tries each; that ends with the channel's first entry.
func unwrittenSubject(ctx context.Context, tx *store.Tx, id uuid.UUID) (string, error) {
	kinds, err := tx.ChannelSubjectListLast(ctx, tx.Actor.Workspace.ID)
	if err != nil {
		return "", err
	}
	for _, kind := range kinds {
		for number := range kind.Last {
			if subject := (ownID{kind.Prefix, number + 1}).String(); Own(subject).ChannelID() == id {
				return subject, nil
			}
		}
	}
	participants, err := tx.ParticipantListIDs(ctx, tx.Actor.Workspace.ID)
	for _, participant := range participants {
		if Own(participant.String()).ChannelID() == id {
			return "@" + participant.String(), nil
		}
	}
	return "", err
}

// findOwn gives the channel the title that its subject has now.
func findOwn(ctx context.Context, tx *store.Tx, id ownID) (query.Channel, error) {
	title, err := tx.ChannelSubjectTitle(ctx, id.prefix, tx.Actor.Workspace.ID, id.number)
	if db.IsMissing(err) {
		err = domain.Errorf(domain.NotFound, "this workspace has no %s", id).Next("sinaris status")
	}
	if err != nil {
		return query.Channel{}, err
	}
	subject := Own(id.String())
	row, err := storedOr(ctx, tx, query.Channel{ID: subject.ChannelID(), Subject: subject.String(), Handle: id.String()})
	row.Title = domain.OneLine(title)
	return row, err
}

func storedOr(ctx context.Context, tx *store.Tx, planned query.Channel) (query.Channel, error) {
	row, err := tx.ChannelGet(ctx, tx.Actor.Workspace.ID, planned.ID)
	if db.IsMissing(err) {
		planned.Lifecycle = Active
		return planned, nil
	}
	return row, err
}

// findOrPlan is [find], but an outside subject that no one has opened gets its channel too.
func findOrPlan(ctx context.Context, tx *store.Tx, name string) (query.Channel, error) {
	row, err := find(ctx, tx, name)
	if _, isOwn := parseOwnID(name); domain.CodeOf(err) != domain.NotFound || isOwn || !strings.Contains(name, ":") {
		return row, err
	}
	handle := handleFrom(name)
	if handle != name {
		handle = strings.ReplaceAll(handle, ":", "/") // Or it could be some other subject's key.
	}
	return query.Channel{ID: deriveID("subject:" + name), Subject: name, Handle: handle}, checkKey("subject", name)
}
