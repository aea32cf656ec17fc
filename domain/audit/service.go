package audit

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

const verifiedAtOnce = 2_000

// Service reads the chain.
type Service struct {
	store *store.Store
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store}
}

// ListRequest selects entries.
type ListRequest struct {
	domain.Page
	Action string `query:"action" doc:"Only the actions that start with this, such as token or task.approved."`
}

// List returns entries, newest first: those of the workspace that the actor has entered, or else of the whole Hub.
func (s *Service) List(ctx context.Context, actor domain.Actor, request ListRequest) (list domain.List[Entry], err error) {
	params, permission := query.AuditListBeforeParams{Before: math.MaxInt64, Action: request.Action}, domain.AuditHub
	if actor.Workspace != nil {
		params.WorkspaceID, permission = &actor.Workspace.ID, domain.AuditWorkspace
	}
	if err := actor.Require(permission); err != nil {
		return list, err
	}
	params.MaxRows, err = request.Open(&params.Before)
	if err != nil {
		return list, err
	}
	if err := domain.CheckText("action", request.Action, domain.MaxNameLength); err != nil {
		return list, err
	}
	rows, err := s.store.Direct(actor).AuditListBefore(ctx, params)
	if err != nil {
		return list, err
	}
	return domain.Cut(request.Page, domain.Map(rows, entryOf), func(e Entry) int64 { return e.Seq })
}

// Export returns the whole chain, oldest first.
func (s *Service) Export(ctx context.Context, actor domain.Actor, page domain.Page) (list domain.List[Entry], err error) {
	if err := actor.Require(domain.AuditHub); err != nil {
		return list, err
	}
	var after int64
	limit, err := page.Open(&after)
	if err != nil {
		return list, err
	}
	rows, err := s.store.Direct(actor).AuditListAfter(ctx, after, limit)
	if err != nil {
		return list, err
	}
	return domain.Cut(page, domain.Map(rows, entryOf), func(e Entry) int64 { return e.Seq })
}

// VerifyRequest may carry what an earlier verification answered.
type VerifyRequest struct {
	Head string `query:"head" doc:"A head that was kept from before. The chain must still pass through it."`
}

// Verified is a chain that is whole.
type Verified struct {
	Entries int64  `json:"entries"`
	Head    string `json:"head" doc:"SEQ:HASH of the last entry. Keep it where the Hub's database cannot be reached."`
}

// head is a place in the chain.
type head struct {
	seq  int64
	hash string
}

func parseHead(text string) (head, error) {
	number, hash, _ := strings.Cut(strings.TrimSpace(text), ":")
	seq, err := strconv.ParseInt(number, 10, 64)
	if text != "" && (err != nil || seq < 0 || (seq > 0 && len(hash) != hashLength)) {
		return head{}, domain.Errorf(domain.Invalid, "%.100q is not a head", text).Next("give all of SEQ:HASH, as `sinaris audit verify` printed it")
	}
	return head{seq, strings.ToLower(hash)}, nil
}

const hashLength = 64

// Verify recomputes the chain, and refuses at the first entry that does not fit.
func (s *Service) Verify(ctx context.Context, actor domain.Actor, request VerifyRequest) (Verified, error) {
	if err := actor.Require(domain.AuditHub); err != nil {
		return Verified{}, err
	}
	kept, err := parseHead(request.Head)
	if err != nil {
		return Verified{}, err
	}
	return store.Read(ctx, s.store, actor, func(tx *store.Tx) (Verified, error) {
		var last head
		for isFull := true; isFull; {
			rows, err := tx.AuditListAfter(ctx, last.seq, verifiedAtOnce)
			for i := 0; i < len(rows) && err == nil; i++ {
				last, err = last.follow(entryOf(rows[i]), kept)
			}
			isFull = len(rows) == verifiedAtOnce
			if err != nil {
				return Verified{}, err
			}
		}
		if last.seq < kept.seq {
			return Verified{}, broken(last.seq+1, "is missing: the chain has been cut short of the head that you kept")
		}
		return Verified{Entries: last.seq, Head: fmt.Sprintf("%d:%s", last.seq, last.hash)}, nil
	})
}

func (h head) follow(next Entry, kept head) (head, error) {
	switch {
	case next.Seq != h.seq+1:
		return h, broken(h.seq+1, "has been removed")
	case next.Hash != next.HashAfter(h.hash):
		return h, broken(next.Seq, "has been edited or moved")
	case next.Seq == kept.seq && next.Hash != kept.hash:
		return h, broken(next.Seq, "is not the head that you kept: the chain has been rewritten, there or before")
	}
	return head{next.Seq, next.Hash}, nil
}

func broken(seq int64, words string) error {
	return domain.Errorf(domain.GateFailed, "entry %d of the audit log %s", seq, words).
		Next("compare it with an export or a backup, and find who can write to the database").With(domain.Details{Seq: seq})
}
