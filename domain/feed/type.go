package feed

import "strings"

// Type says what an event is about, and what happened to it. Its values are stored and public, so they never change.
// A reader may meet a type that a later release has added.
type Type string

// Family is the first word of some types. Only those that code tells apart are declared.
type Family string

// The families.
const (
	ApprovalEvents Family = "approval"
	DispatchEvents Family = "dispatch"
	PipelineEvents Family = "pipeline"
	// MemberEvents are those after which a user may have less access. Their data has the user's id.
	MemberEvents Family = "member"
)

// Prefix returns the text that each type of the family starts with.
func (f Family) Prefix() string {
	return string(f) + "."
}

// In reports whether the type belongs to a family.
func (t Type) In(family Family) bool {
	return strings.HasPrefix(string(t), family.Prefix())
}

// A task's content and readiness.
const (
	TaskCreated      Type = "task.created"
	TaskUpdated      Type = "task.updated"
	TaskImported     Type = "task.imported"
	TaskNoted        Type = "task.noted"
	TaskFlagged      Type = "task.flagged"
	TaskAcknowledged Type = "task.acknowledged"
	TaskReady        Type = "task.ready"
	TaskBlocked      Type = "task.blocked"
	TaskStranded     Type = "task.stranded"
)

// Who has a task.
const (
	TaskClaimed      Type = "task.claimed"
	TaskAssigned     Type = "task.assigned"
	TaskReserved     Type = "task.reserved"
	TaskReturned     Type = "task.returned"
	TaskResumed      Type = "task.resumed"
	TaskCheckpointed Type = "task.checkpointed"
	TaskReleased     Type = "task.released"
)

// How an attempt or a task ends.
const (
	TaskWaiting   Type = "task.waiting"
	TaskCompleted Type = "task.completed"
	TaskFailed    Type = "task.failed"
	TaskDeferred  Type = "task.deferred"
	TaskCancelled Type = "task.cancelled"
	TaskReopened  Type = "task.reopened"
	TaskLanded    Type = "task.landed"
)

// Checks and reviews.
const (
	TaskVerified         Type = "task.verified"
	TaskCheckFailed      Type = "task.check_failed"
	TaskWaived           Type = "task.waived"
	ChecksTrusted        Type = "checks.trusted"
	TaskSubmitted        Type = "task.submitted"
	TaskReviewClaimed    Type = "task.review_claimed"
	TaskEndorsed         Type = "task.endorsed"
	TaskApproved         Type = "task.approved"
	TaskChangesRequested Type = "task.changes_requested"
)

// The plan.
const (
	GuidePublished     Type = "guide.published"
	ProposalPublished  Type = "proposal.published"
	ProposalRejected   Type = "proposal.rejected"
	ProposalCarriedOut Type = "proposal.carried_out"
	MilestoneCreated   Type = "milestone.created"
	MilestoneUpdated   Type = "milestone.updated"
	MilestoneRemoved   Type = "milestone.removed"
	PhaseSaved         Type = "phase.saved"
	PhaseEnded         Type = "phase.ended"
	PhaseResumed       Type = "phase.resumed"
)

// Decisions and approvals.
const (
	DecisionRequested Type = "decision.requested"
	DecisionRecorded  Type = "decision.recorded"
	DecisionAnswered  Type = "decision.answered"
	DecisionWithdrawn Type = "decision.withdrawn"
	ApprovalChainSet  Type = "approval.chain_set"
	ApprovalRequested Type = "approval.requested"
	ApprovalApproved  Type = "approval.approved"
	ApprovalRejected  Type = "approval.rejected"
)

// Journeys, their runs and the delivery gate.
const (
	JourneySaved             Type = "journey.saved"
	JourneyEnabled           Type = "journey.enabled"
	JourneyDisabled          Type = "journey.disabled"
	JourneyWaived            Type = "journey.waived"
	JourneyWaiverWithdrawn   Type = "journey.waiver_withdrawn"
	JourneyRunStarted        Type = "journey.run_started"
	JourneyRunRecorded       Type = "journey.run_recorded"
	JourneyRunPassed         Type = "journey.run_passed"
	JourneyRunFailed         Type = "journey.run_failed"
	JourneyRunAwaitingReview Type = "journey.run_awaiting_review"
	JourneyRunCancelled      Type = "journey.run_cancelled"
	JourneyRunApproved       Type = "journey.run_approved"
	JourneyRunRejected       Type = "journey.run_rejected"
	GateChecked              Type = "gate.checked"
)

// Pipeline runs.
const (
	PipelineStarted    Type = "pipeline.started"
	PipelineResumed    Type = "pipeline.resumed"
	PipelineStep       Type = "pipeline.step"
	PipelineCompleted  Type = "pipeline.completed"
	PipelineFailed     Type = "pipeline.failed"
	PipelineCancelled  Type = "pipeline.cancelled"
	PipelineProposed   Type = "pipeline.proposed"
	PipelineApproved   Type = "pipeline.approved"
	PipelineRejected   Type = "pipeline.rejected"
	PipelineApplied    Type = "pipeline.applied"
	PipelineRolledBack Type = "pipeline.rolled_back"
)

// Sessions, and waking them.
const (
	SessionRegistered Type = "session.registered"
	SessionRenamed    Type = "session.renamed"
	SessionUpdated    Type = "session.updated"
	SessionEnded      Type = "session.ended"
	SessionResumed    Type = "session.resumed"
	RoleTaken         Type = "role.taken"
	RoleDropped       Type = "role.dropped"
	DispatchQueued    Type = "dispatch.queued"
	DispatchDelivered Type = "dispatch.delivered"
	DispatchFailed    Type = "dispatch.failed"
	DispatchDropped   Type = "dispatch.dropped"
	WakeStarted       Type = "wake.started"
	WakeStopRequested Type = "wake.stop_requested"
	WakeEnded         Type = "wake.ended"
)

// Channels and memory.
const (
	ChannelOpened         Type = "channel.opened"
	ChannelChanged        Type = "channel.changed"
	EntryAppended         Type = "entry.appended"
	ParticipantRegistered Type = "participant.registered"
	ParticipantRetired    Type = "participant.retired"
	MemoryAdded           Type = "memory.added"
	MemoryForgotten       Type = "memory.forgotten"
)

// The workspace, its members and its webhooks.
const (
	WorkspaceCreated    Type = "workspace.created"
	WorkspaceUpdated    Type = "workspace.updated"
	WorkspaceArchived   Type = "workspace.archived"
	WorkspaceUnarchived Type = "workspace.unarchived"
	WorkspaceImported   Type = "workspace.imported"
	ImportCompleted     Type = "import.completed"
	MemberAdded         Type = "member.added"
	MemberChanged       Type = "member.changed"
	MemberRemoved       Type = "member.removed"
	MemberCutOff        Type = "member.cut_off"
	WebhookCreated      Type = "webhook.created"
	WebhookRemoved      Type = "webhook.removed"
	WebhookTested       Type = "webhook.tested"
)

func (t Type) isAlwaysAudited() bool {
	switch t {
	case WorkspaceCreated, WorkspaceUpdated, TaskApproved, TaskChangesRequested, TaskWaived, ChecksTrusted, ProposalRejected,
		JourneyDisabled, JourneyEnabled, JourneyWaived, JourneyWaiverWithdrawn, JourneyRunApproved, JourneyRunRejected,
		PipelineApproved, PipelineRejected, PipelineApplied, PipelineRolledBack:
		return true
	default:
		return false
	}
}
