package document

import (
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
)

// Action is a change that a proposal makes to the project's context.
type Action string

// The context actions.
const (
	CreateMilestone Action = "create_milestone"
	UpdateMilestone Action = "update_milestone"
	UpdateProject   Action = "update_project"
	RecordDecision  Action = "record_decision"
	Multiple        Action = "multiple"
)

// Actions returns every action but [Multiple], which stands for several of them.
func Actions() []Action {
	return []Action{CreateMilestone, UpdateMilestone, UpdateProject, RecordDecision}
}

// Proposal is one demand.
type Proposal struct {
	identity
	Summary string
	Action  Action
	// Actions holds what it owes. It is empty for a [Multiple] that lists none.
	Actions   []Action
	Milestone Value
}

// ReadProposal reads a clean file.
func ReadProposal(file File, findings *Findings) Proposal {
	p := readPage(file, findings)
	p.checkQuestions(p.root)
	found := chapters{}
	found.gather(p, p.root, []topic{finalSummary})
	found.require(p, finalSummary)

	proposal := Proposal{identity: p.identity(ProposalKind), Summary: found.text(finalSummary), Milestone: p.reference("milestone")}
	proposal.Action, proposal.Actions = p.readActions()
	if slices.Contains(proposal.Actions, CreateMilestone) || slices.Contains(proposal.Actions, UpdateMilestone) {
		proposal.Milestone = p.required("milestone", "KEY")
	}
	return proposal
}

// readActions takes a list in context_action, or in context_actions beside "multiple".
func (p *page) readActions() (Action, []Action) {
	fields := []Value{p.reference("context_action"), p.reference("context_actions")}
	if fields[1].Text == "" {
		fields[0] = p.required("context_action", string(CreateMilestone))
	}
	actions, isMultiple := []Action{}, false
	for _, field := range fields {
		for word := range strings.SplitSeq(field.Text, ",") {
			i := slices.IndexFunc(Actions(), func(action Action) bool { return nameOf(string(action)) == nameOf(word) })
			switch {
			case word == "":
			case nameOf(word) == string(Multiple):
				isMultiple = true
			case i < 0:
				p.Add(field.Place, "unknown_action", "there is no context action "+quote(strings.TrimSpace(word)),
					"use "+strings.Join(domain.Map(Actions(), func(a Action) string { return string(a) }), ", ")+" or multiple")
			case !slices.Contains(actions, Actions()[i]):
				actions = append(actions, Actions()[i])
			}
		}
	}
	if isMultiple || len(actions) != 1 {
		return Multiple, actions
	}
	return actions[0], actions
}
