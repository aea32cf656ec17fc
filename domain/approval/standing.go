package approval

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
)

// Status is where a revision stands in its chain.
type Status string

// The statuses.
const (
	Open     Status = "open"
	Approved Status = "approved"
	Rejected Status = "rejected"
	// Withdrawn was still open when another revision was asked for, or when its chain was cleared.
	Withdrawn Status = "withdrawn"
)

// Vote is a person's last word on a revision.
type Vote struct {
	UserID   uuid.UUID   `json:"user_id"`
	Name     string      `json:"name"`
	Role     domain.Role `json:"role" doc:"Theirs when they voted."`
	Approved bool        `json:"approved"`
	Message  string      `json:"message"`
	At       time.Time   `json:"at"`
}

// Verb says what the voter did.
func (v Vote) Verb() string {
	if v.Approved {
		return "approved"
	}
	return "rejected"
}

// Standing is how far a revision has come.
type Standing struct {
	Status Status `json:"status" enum:"open,approved,rejected,withdrawn"`
	Chain  Chain  `json:"chain"`
	Stage  int    `json:"stage" doc:"How many stages it has passed."`
	Needs  *Stage `json:"needs,omitempty" doc:"What the next one still lacks."`
	Votes  []Vote `json:"votes" nullable:"false" doc:"In the order in which they count."`

	authors []uuid.UUID
	// counted is how many votes have moved it on.
	counted int
}

// standingAfter is the rule. Votes count in order, each once, for the stage that is next if its voter has that role. One no stops all.
func (c Chain) standingAfter(authors []uuid.UUID, votes []Vote) Standing {
	s := Standing{Status: Open, Chain: c, Votes: append([]Vote{}, votes...), authors: authors}
	var inStage int32
	for _, vote := range votes {
		switch {
		case !vote.Approved:
			s.Status = Rejected
		case s.Stage < len(c.Stages) && vote.Role.Covers(c.Stages[s.Stage].Role) && !s.excludes(vote.UserID):
			s.counted++
			if inStage++; inStage == c.Stages[s.Stage].People {
				s.Stage, inStage = s.Stage+1, 0
			}
		}
	}
	switch {
	case s.Status == Rejected:
	case !c.IsSet():
		s.Status = Withdrawn
	case s.Stage == len(c.Stages):
		s.Status = Approved
	default:
		s.Needs = &Stage{c.Stages[s.Stage].Role, c.Stages[s.Stage].People - inStage}
	}
	return s
}

func (s Standing) excludes(user uuid.UUID) bool {
	return !s.Chain.AuthorsCount && slices.Contains(s.authors, user)
}

// with returns the standing after a vote, which replaces any earlier one of that person's.
func (s Standing) with(vote Vote) Standing {
	others := slices.DeleteFunc(slices.Clone(s.Votes), func(other Vote) bool { return other.UserID == vote.UserID })
	return s.Chain.standingAfter(s.authors, append(others, vote))
}

// WaitsFor reports whether a yes from the actor's user would move it on.
func (s Standing) WaitsFor(actor domain.Actor) bool {
	return s.Status == Open && s.with(Vote{UserID: actor.UserID, Role: actor.Role, Approved: true}).counted > s.counted
}

// admits lets a person vote in a stage that has been passed, too. That frees one of a higher role, who counted there, for a later stage.
func (s Standing) admits(actor domain.Actor) error {
	reached := s.Chain.Stages[:min(s.Stage+1, len(s.Chain.Stages))]
	switch {
	case s.excludes(actor.UserID):
		return domain.Errorf(domain.Forbidden, "this is the work of %s or their agent, and the %s chain does not count authors", actor.UserName, s.Chain.Kind).
			Next("leave it to others: it %s", s.Words())
	case !slices.ContainsFunc(reached, func(stage Stage) bool { return actor.Role.Covers(stage.Role) }):
		return domain.Errorf(domain.Forbidden, "it %s, and %s has the role %s", s.Words(), actor.UserName, actor.Role).Next("sinaris member list")
	}
	return nil
}

// Words says how it stands, as the rest of a sentence.
func (s Standing) Words() string {
	switch s.Status {
	case Open:
		words := "waits for " + s.Needs.String()
		if len(s.Chain.Stages) > 1 {
			words += fmt.Sprintf(", at stage %d of %d", s.Stage+1, len(s.Chain.Stages))
		}
		if len(s.Votes) > 0 {
			words += ", after " + s.Voters()
		}
		return words
	case Approved:
		return "is approved by " + s.Voters()
	case Rejected:
		no := s.Votes[slices.IndexFunc(s.Votes, func(vote Vote) bool { return !vote.Approved })]
		return fmt.Sprintf("is rejected by %s: %.500s", no.Name, domain.OneLine(no.Message))
	default:
		return "is withdrawn"
	}
}

// Voters names them.
func (s Standing) Voters() string {
	return strings.Join(domain.Map(s.Votes, func(vote Vote) string { return vote.Name }), ", ")
}
