package channel

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// mentionForm also matches code, so that an @ inside that is passed over. So is one inside a word, as in an email address.
var mentionForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?s)```.*?```|`[^`\n]*`|(?:^|[^\\pL\\pN./@`])@([\\pL\\pN](?:[\\pL\\pM\\pN._-]*[\\pL\\pM\\pN])?)")
})

// resolve returns the one live participant that an address means. A present name wins over any other way to name one.
func resolve(ctx context.Context, tx *store.Tx, address string) (query.Participant, error) {
	address = strings.TrimPrefix(address, "@")
	if err := domain.CheckText("address", address, domain.MaxLineLength); err != nil {
		return query.Participant{}, err
	}
	found, err := tx.ParticipantListNamed(ctx, tx.Actor.Workspace.ID, address)
	if err == nil && len(found) == 0 {
		found, err = tx.ParticipantListOtherwiseNamed(ctx, tx.Actor.Workspace.ID, address)
	}
	switch {
	case err != nil:
		return query.Participant{}, err
	case len(found) == 0:
		return query.Participant{}, domain.Errorf(domain.UnknownAddress, "no one here has the address @%.100s", address).Next("sinaris participant list")
	case len(found) == 1:
		return found[0], nil
	}
	candidates := domain.Map(found, func(p query.Participant) domain.Candidate {
		return domain.Candidate{ID: p.ID.String(), Kind: p.Kind, Name: p.Name, Key: p.Key}
	})
	choices := domain.Map(candidates, func(c domain.Candidate) string { return "@" + c.ID + " (" + c.Key + ")" })
	return query.Participant{}, domain.Errorf(domain.AmbiguousAddress, "@%s could be any of %d participants", address, len(found)).
		Next("name one by its id: %s", strings.Join(choices, ", ")).With(domain.Details{Candidates: candidates})
}

// mentionsIn returns each name once, and stops when it has more than an entry may.
func mentionsIn(body string) (names []string) {
	for _, match := range mentionForm().FindAllStringSubmatch(body, -1) {
		if name := match[1]; name != "" && len(names) <= domain.MaxListLength && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// mention subscribes those whom a body mentions.
func (w *writer) mention(ctx context.Context, body string) ([]uuid.UUID, error) {
	ids, err := mentioned(ctx, w.tx, body)
	if err != nil || len(ids) == 0 {
		return ids, err
	}
	return ids, w.tx.SubscriptionStart(ctx, w.tx.Actor.Workspace.ID, ids, w.channel.ID)
}

// mentioned takes a name that is no one's for mere text, as in a pasted annotation.
func mentioned(ctx context.Context, tx *store.Tx, body string) (ids []uuid.UUID, err error) {
	names := mentionsIn(body)
	if err := domain.CheckCount("mentions", len(names), domain.MaxListLength); err != nil {
		return nil, err
	}
	for _, name := range names {
		named, err := resolve(ctx, tx, name)
		if code := domain.CodeOf(err); code == domain.UnknownAddress || code == domain.TooLarge || slices.Contains(ids, named.ID) {
			continue
		}
		if err != nil {
			return nil, err
		}
		ids = append(ids, named.ID)
	}
	return ids, nil
}

// actAs returns the role or service at an address, if the actor may speak for it.
func actAs(ctx context.Context, tx *store.Tx, address string) (Participant, error) {
	row, err := resolve(ctx, tx, address)
	isHeld := row.HeldBy != nil && tx.Actor.Session != nil && *row.HeldBy == tx.Actor.Session.ID
	if err == nil && !isHeld && (row.Kind != "service" || row.RegistrarID != tx.Actor.UserID) {
		err = domain.Errorf(domain.Forbidden, "@%s is neither a role that you hold nor a service that you registered", row.Name).
			Next("for a role, `sinaris participant take %s`", row.Name)
	}
	return registrationOf(row).Participant, err
}

// readersOf returns whose cursors a call is about: the one that it acts as, or else its own and then those of its roles.
func readersOf(ctx context.Context, tx *store.Tx, as string) ([]uuid.UUID, error) {
	if as != "" {
		reader, err := actAs(ctx, tx, as)
		return []uuid.UUID{reader.ID}, err
	}
	own := []uuid.UUID{participantOf(tx.Actor).ID}
	if tx.Actor.Session == nil {
		return own, nil
	}
	roles, err := tx.ParticipantListHeld(ctx, tx.Actor.Workspace.ID, tx.Actor.Session.ID)
	return append(own, roles...), err
}
