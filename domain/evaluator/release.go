package evaluator

import (
	"context"
	"slices"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/store"
)

const (
	approvalNeeded = "approval_needed"
	wholeWorkspace = "workspace"
)

// weighRelease adds what a release chain has to say. An approval is of one content, for one milestone or for none.
func (g *Gate) weighRelease(ctx context.Context, tx *store.Tx) error {
	matter := approval.Matter{Kind: approval.Release, Subject: wholeWorkspace, Revision: g.Content.Fingerprint}
	if g.Milestone != nil {
		matter.Subject = g.Milestone.String()
	}
	request, err := approval.Find(ctx, tx, matter)
	if request.ID != 0 {
		g.Approval = &request
	}
	switch {
	case request.IsUnasked():
		message := "a release needs the approval of " + request.Chain.String()
		g.Reasons = append(g.Reasons, domain.Objection{Code: approvalNeeded, Message: message, Hint: "`sinaris evaluator gate` asks them, once all else passes"})
		g.unasked = &request
	case request.Holds():
		g.Reasons = append(g.Reasons, domain.Objection{Code: approvalNeeded, Message: request.ID.String() + " " + request.Words(), Hint: request.Hint()})
	}
	return err
}

// releaseToAsk returns the request to make, if approval is all that the gate lacks and no one has been asked.
func (g *Gate) releaseToAsk() (approval.Request, bool) {
	if g.unasked == nil || slices.ContainsFunc(g.Reasons, func(o domain.Objection) bool { return o.Code != approvalNeeded }) {
		return approval.Request{}, false
	}
	request := *g.unasked
	if request.Title = "Release " + g.Content.Where(); g.Milestone != nil {
		request.Title = "Release " + g.Milestone.String() + " from " + g.Content.Where()
	}
	if g.Content.Commit == "" || g.Content.Dirty {
		request.Title += " (" + domain.Head(g.Content.Fingerprint, 8) + ")"
	}
	return request, true
}
