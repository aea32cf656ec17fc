package dispatch

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
)

// SchemaVersion grows only when a field of [AgentEvent] is removed or changes its meaning.
const SchemaVersion = 1

// Type is what an event is about.
type Type string

// The types.
const (
	AssignmentRequested   Type = "task.assignment_requested"
	ContinuationRequested Type = "task.continuation_requested"
	DecisionResumed       Type = "task.decision_resumed"
	AutoClaimAvailable    Type = "queue.auto_claim_available"
	ResumeContext         Type = "session.resume_context"
	MessageReceived       Type = "user.message_received"
)

// Words names an event of this type in a sentence.
func (t Type) Words() string {
	return map[Type]string{
		AssignmentRequested: "an assignment", ContinuationRequested: "a request to carry on", DecisionResumed: "an answer",
		AutoClaimAvailable: "an offer of work", ResumeContext: "a request to resume", MessageReceived: "a message",
	}[t]
}

// AgentEvent is a fact that is addressed to a session. What to do about it is for the session's skill to say.
//
//nolint:lll // The enum is one tag.
type AgentEvent struct {
	SchemaVersion int       `json:"schema_version" minimum:"1" maximum:"1"`
	ID            uuid.UUID `json:"id" doc:"The same if the event is delivered again."`
	Type          Type      `json:"type" enum:"task.assignment_requested,task.continuation_requested,task.decision_resumed,queue.auto_claim_available,session.resume_context,user.message_received"`
	Source        Source    `json:"source"`
	WorkspaceRoot string    `json:"workspace_root" doc:"The checkout that the session works in."`
	Session       Target    `json:"target_session"`
	Task          *TaskName `json:"task,omitempty"`
	DispatchID    uuid.UUID `json:"dispatch_id"`
	UserPayload   string    `json:"user_payload" doc:"What the source wrote: a message, an answer or a review's comments. It may be empty."`
	Facts         Facts     `json:"facts"`
	CreatedAt     time.Time `json:"created_at"`
}

// Source is who caused an event.
type Source struct {
	Kind domain.ActorKind `json:"kind" enum:"person,agent,system"`
	Name string           `json:"name"`
}

// Target is the session that an event is for.
type Target struct {
	ID    uuid.UUID `json:"id"`
	Alias string    `json:"alias"`
}

// TaskName is the task that an event is about.
type TaskName struct {
	ID    domain.TaskID `json:"id"`
	Title string        `json:"title"`
}

// Facts are what was so when an event was queued. Each is there only where it applies.
type Facts struct {
	TaskStatus       string            `json:"task_status,omitempty" doc:"in_progress if the session holds the task; open if its next claim takes it."`
	Decision         domain.DecisionID `json:"decision,omitempty"`
	Approval         domain.ApprovalID `json:"approval,omitempty" doc:"The request for approval that has been settled."`
	Question         string            `json:"question,omitempty"`
	Allowed          *bool             `json:"allowed,omitempty" doc:"The answer to a request for consent or approval."`
	ChangesRequested bool              `json:"changes_requested,omitempty" doc:"Whether a reviewer has sent the task back."`
	Launched         bool              `json:"launched,omitempty" doc:"Whether the session was started for this task, in its worktree."`
	EarlierAttempts  int32             `json:"earlier_attempts,omitempty" doc:"The task's work packet has what they left."`
	Entry            *EntryPlace       `json:"entry,omitempty" doc:"Where a message stands, and so where a reply belongs."`
	PayloadCut       bool              `json:"payload_cut,omitempty" doc:"Whether only the start of the payload fitted. Its entry, decision or packet has it all."`
}

// EntryPlace names an entry. Erasing one finds its copies in receipts by the first two fields, in this order.
type EntryPlace struct {
	ID        uuid.UUID `json:"id"`
	ChannelID uuid.UUID `json:"channel_id"`
	Channel   string    `json:"channel"`
	Seq       int64     `json:"seq"`
}

func eventOf(row query.DispatchDetail) (AgentEvent, error) {
	event := AgentEvent{
		SchemaVersion: SchemaVersion, ID: row.EventID, Type: Type(row.Type), WorkspaceRoot: row.Folder, Session: Target{row.SessionID, row.Alias},
		DispatchID: row.ID, UserPayload: row.Payload, CreatedAt: row.CreatedAt,
	}
	if row.TaskID != nil {
		event.Task = &TaskName{domain.TaskID(*row.TaskID), row.TaskTitle}
	}
	return event, errors.Join(json.Unmarshal(row.Source, &event.Source), json.Unmarshal(row.Facts, &event.Facts))
}
