package approval

import (
	"context"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// Matter is one revision of something that people vote on.
type Matter struct {
	Kind     Kind   `json:"kind" enum:"design,review,release,patch"`
	Subject  string `json:"subject" doc:"A design's key, a task, a milestone, or \"workspace\"."`
	Revision string `json:"revision" doc:"A vote is on this alone."`
	// Authors are users.
	Authors []uuid.UUID `json:"authors" nullable:"false"`
}

// Chains are a workspace's.
type Chains []Chain

// ChainsOf returns those that are set.
func ChainsOf(ctx context.Context, tx *store.Tx) (Chains, error) {
	rows, err := tx.ChainList(ctx, tx.Actor.Workspace.ID)
	return domain.Map(rows, func(row query.ApprovalChain) Chain {
		chain := Chain{Kind: Kind(row.Kind), AuthorsCount: row.AuthorsCount}
		for i, role := range row.Roles {
			chain.Stages = append(chain.Stages, Stage{domain.Role(role), row.People[i]})
		}
		return chain
	}), err
}

// For returns the chain of a kind, which may not be set.
func (c Chains) For(kind Kind) Chain {
	for _, chain := range c {
		if chain.Kind == kind {
			return chain
		}
	}
	return Chain{Kind: kind, Stages: []Stage{}}
}

// Weigh returns where each matter stands.
func (c Chains) Weigh(ctx context.Context, tx *store.Tx, matters ...Matter) ([]Standing, error) {
	params := query.VoteListParams{WorkspaceID: tx.Actor.Workspace.ID}
	for _, m := range matters {
		params.Kinds, params.Subjects, params.Revisions = append(
			params.Kinds,
			string(m.Kind),
		), append(
			params.Subjects,
			m.Subject,
		), append(
			params.Revisions,
			m.Revision,
		)
	}
	rows, err := tx.VoteList(ctx, params)
	votes := map[[3]string][]Vote{}
	for _, row := range rows {
		key := [3]string{row.Kind, row.Subject, row.Revision}
		votes[key] = append(votes[key], Vote{row.UserID, row.Name, domain.Role(row.Role), row.IsYes, row.Message, row.CreatedAt})
	}
	return domain.Map(matters, func(m Matter) Standing {
		return c.For(m.Kind).standingAfter(m.Authors, votes[[3]string{string(m.Kind), m.Subject, m.Revision}])
	}), err
}

// Cast records the actor's vote on a matter that stands so, and returns how it then stands. The caller holds the matter's lock, and tells the feed.
func Cast(ctx context.Context, tx *store.Tx, m Matter, before Standing, isYes bool, message string) (Standing, error) {
	actor := tx.Actor
	if err := actor.Require(domain.Vote); err != nil {
		return before, err
	}
	if err := before.admits(actor); err != nil {
		return before, err
	}
	vote := Vote{actor.UserID, actor.UserName, actor.Role, isYes, domain.Prose(message), tx.Now}
	after := before.with(vote)
	if isYes && before.Status == Open && after.counted <= before.counted && len(after.Votes) == len(before.Votes) {
		return before, domain.Errorf(domain.InvalidTransition, "%s has approved this already, and it %s", actor.UserName, before.Words()).
			Next("each person counts once; leave it to others")
	}
	return after, tx.VoteSave(ctx, query.VoteSaveParams{
		WorkspaceID: actor.Workspace.ID, Kind: string(m.Kind), Subject: m.Subject, Revision: m.Revision,
		UserID: vote.UserID, Name: vote.Name, Role: string(vote.Role), IsYes: isYes, Message: vote.Message, Now: tx.Now,
	})
}
