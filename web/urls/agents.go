package urls

import "github.com/google/uuid"

// Agents is the list of sessions, with none open.
func (l Links) Agents() string {
	return l.root() + "/agents"
}

// Agent is that list with a session's panel open.
func (l Links) Agent(session uuid.UUID) string {
	return l.Agents() + "/" + session.String()
}

// AgentAct is where a session's forms and its transcript are.
func (l Links) AgentAct(session uuid.UUID, act string) string {
	return l.Agent(session) + "/" + act
}
