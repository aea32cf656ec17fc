package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/plan/lookup"
	"github.com/sinaris/sinaris/domain/store"
)

// leastOfMultiple is how many different actions a proposal owes that says "multiple" and lists none.
const leastOfMultiple = 2

// ContextChange is a context action that was carried out with a proposal as its source.
type ContextChange struct {
	Action        document.Action    `json:"action" enum:"create_milestone,update_milestone,update_project,record_decision"`
	Milestone     domain.MilestoneID `json:"milestone,omitempty"`
	GuideRevision int32              `json:"guide_revision,omitempty"`
	Decision      domain.DecisionID  `json:"decision,omitempty"`
	CreatedAt     time.Time          `json:"created_at"`

	milestoneKey string
}

// Subject returns the id of what was changed.
func (c ContextChange) Subject() string {
	switch {
	case c.Milestone != 0:
		return c.Milestone.String()
	case c.Decision != 0:
		return c.Decision.String()
	default:
		return GuideID
	}
}

// Owed is a context action that must be carried out before a design for its proposal can be saved.
type Owed struct {
	Action  document.Action `json:"action" enum:"create_milestone,update_milestone,update_project,record_decision,multiple"`
	Message string          `json:"message"`
	Command string          `json:"command" doc:"What carries it out. Words in capitals are yours to fill in."`
}

// source is the proposal behind a change of context. The zero value is none.
type source struct {
	query.ProposalSummary
}

func sourceNamed(ctx context.Context, tx *store.Tx, reference string) (source, error) {
	if strings.TrimSpace(reference) == "" {
		return source{}, nil
	}
	row, err := lookup.Proposal(ctx, tx, reference)
	if err == nil && row.RejectedAt != nil {
		err = wasRejected(row)
	}
	return source{row}, err
}

func wasRejected(row query.ProposalSummary) error {
	return domain.Errorf(domain.InvalidTransition, "%s was rejected", domain.ProposalID(row.ID)).Next("start another with `sinaris proposal new`")
}

func (s source) exists() bool {
	return s.ID != 0
}

func (s source) id() domain.ProposalID {
	return domain.ProposalID(s.ID)
}

type creditData struct {
	Action string `json:"action"`
}

// credit records the proposal, if there is one, as the source of a change.
func (s source) credit(ctx context.Context, tx *store.Tx, change query.ContextChangeAddParams) error {
	if !s.exists() {
		return nil
	}
	change.WorkspaceID, change.ProposalID, change.Now = tx.Actor.Workspace.ID, s.ID, tx.Now
	if added, err := tx.ContextChangeAdd(ctx, change); added == 0 || err != nil {
		return err
	}
	return feed.Record(ctx, tx, feed.Fact{
		Type: feed.ProposalCarriedOut, Subject: s.id().String(), Summary: "carried out " + change.Action + " for", Data: creditData{change.Action},
	})
}

// milestoneAction returns what the proposal asks to have done to the milestone that it names, or "".
func (s source) milestoneAction() document.Action {
	for _, action := range []document.Action{document.CreateMilestone, document.UpdateMilestone} {
		if slices.Contains(s.Actions, string(action)) {
			return action
		}
	}
	return ""
}

// creditMilestone is [source.credit] for a milestone, which must be the one that the proposal asks that of.
func (s source) creditMilestone(ctx context.Context, tx *store.Tx, action document.Action, milestone query.Milestone) error {
	if named := domain.ValueOr(s.MilestoneKey, milestone.Key); s.milestoneAction() == action && named != milestone.Key {
		return domain.Errorf(domain.GateFailed, "%s is about the milestone %s, and not %s", s.id(), named, milestone.Key).
			Next("%s", commandFor(action, s.id(), named))
	}
	return s.credit(ctx, tx, query.ContextChangeAddParams{Action: string(action), MilestoneID: &milestone.ID})
}

// changesOf returns the context changes of some proposals, oldest first.
func changesOf(ctx context.Context, tx *store.Tx, proposals []query.ProposalSummary) (map[int64][]ContextChange, error) {
	rows, err := tx.ContextChangeList(ctx, tx.Actor.Workspace.ID, domain.Map(proposals, func(p query.ProposalSummary) int64 { return p.ID }))
	changes := map[int64][]ContextChange{}
	for _, row := range rows {
		c := row.ContextChange
		changes[c.ProposalID] = append(changes[c.ProposalID], ContextChange{
			Action: document.Action(c.Action), GuideRevision: domain.ValueOr(c.GuideRevision, 0), CreatedAt: c.CreatedAt,
			Milestone: domain.MilestoneID(domain.ValueOr(c.MilestoneID, 0)), milestoneKey: domain.ValueOr(row.MilestoneKey, ""),
			Decision: domain.DecisionID(domain.ValueOr(c.DecisionID, 0)),
		})
	}
	return changes, err
}

// owed is the rule for context actions: each that the proposal lists must have been carried out.
func (p Proposal) owed() []Owed {
	milestone := domain.ValueOr(p.Milestone, "")
	var done []document.Action
	for _, change := range p.Changes {
		// The proposal may have been published again, naming another milestone.
		isOutdated := change.Action == p.ContextAction && change.Milestone != 0 && change.milestoneKey != milestone
		if !isOutdated && !slices.Contains(done, change.Action) {
			done = append(done, change.Action)
		}
	}
	owed := []Owed{}
	for _, action := range p.Actions {
		if !slices.Contains(done, action) {
			owed = append(owed, Owed{Action: action, Message: fmt.Sprintf("%s still owes %s", p.ID, action), Command: commandFor(action, p.ID, milestone)})
		}
	}
	if len(p.Actions) == 0 && len(done) < leastOfMultiple {
		rest := slices.DeleteFunc(document.Actions(), func(action document.Action) bool { return slices.Contains(done, action) })
		names := strings.Join(domain.Map(rest, func(action document.Action) string { return string(action) }), ", ")
		owed = append(owed, Owed{
			Action:  document.Multiple,
			Message: fmt.Sprintf("%s lists no actions beside multiple, so it still owes any %d of %s", p.ID, leastOfMultiple-len(done), names),
			Command: commandFor(rest[len(rest)-1], p.ID, milestone),
		})
	}
	return owed
}

func commandFor(action document.Action, proposal domain.ProposalID, milestone string) string {
	milestone = cmp.Or(milestone, "KEY")
	return "sinaris " + map[document.Action]string{
		document.CreateMilestone: "milestone create --key " + milestone + " --title TITLE",
		document.UpdateMilestone: "milestone update " + milestone + " --description TEXT",
		document.UpdateProject:   "guide publish",
		document.RecordDecision:  "decision record --question QUESTION --answer ANSWER",
	}[action] + " --proposal " + proposal.String()
}

// targets returns the keys of the milestones that a design for the proposal may belong to, or none if any will do.
func (p Proposal) targets() (keys []string) {
	if p.Milestone != nil {
		return []string{*p.Milestone}
	}
	for _, change := range p.Changes {
		if change.Milestone != 0 && !slices.Contains(keys, change.milestoneKey) {
			keys = append(keys, change.milestoneKey)
		}
	}
	return keys
}
