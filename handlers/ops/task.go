package ops

import (
	"time"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/packet"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
	"github.com/sinaris/sinaris/domain/task/landing"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/listing"
	"github.com/sinaris/sinaris/domain/task/verification"
)

// The operations on tasks.
var (
	TaskAssign = ByIDBody[lifecycle.AssignRequest, lifecycle.DispatchResult]{
		ID: "task.assign", Route: "POST /tasks/{id}/assign", Summary: "Give a task to a session",
	}
	TaskContinue = ByIDBody[lifecycle.ContinueRequest, lifecycle.DispatchResult]{
		ID: "task.continue", Route: "POST /tasks/{id}/continue", Summary: "Ask a task's session to carry on",
	}
	TaskCreate = Body[task.CreateRequest, task.Result]{
		ID: "task.create", Route: "POST /tasks", Summary: "Create a task",
	}
	TaskList = Query[listing.ListRequest, domain.List[task.Summary]]{
		ID: "task.list", Route: "GET /tasks", Summary: "List tasks",
	}
	TaskNext = NoInput[lifecycle.ClaimResult]{
		ID: "task.next", Route: "GET /tasks/next", Summary: "See what a claim would take",
	}
	TaskClaim = Body[lifecycle.ClaimRequest, lifecycle.ClaimResult]{
		ID: "task.claim", Route: "POST /tasks/claim", Summary: "Claim a task",
	}
	TaskShow = ByID[task.Detail]{
		ID: "task.show", Route: "GET /tasks/{id}", Summary: "Get a task",
	}
	TaskUpdate = ByIDBody[task.UpdateRequest, task.Result]{
		ID: "task.update", Route: "PATCH /tasks/{id}", Summary: "Edit a task",
	}
	TaskComplete = ByIDBody[lifecycle.FinishRequest, lifecycle.FinishResult]{
		ID: "task.complete", Route: "POST /tasks/{id}/complete", Summary: "Complete your task",
	}
	TaskFail = ByIDBody[lifecycle.FinishRequest, lifecycle.FinishResult]{
		ID: "task.fail", Route: "POST /tasks/{id}/fail", Summary: "Fail your task",
	}
	TaskRelease = ByIDBody[lifecycle.ReleaseRequest, task.Result]{
		ID: "task.release", Route: "POST /tasks/{id}/release", Summary: "Give a task back",
	}
	TaskDefer = ByID[task.Result]{
		ID: "task.defer", Route: "POST /tasks/{id}/defer", Summary: "Put a task aside",
	}
	TaskCancel = ByID[task.Result]{
		ID: "task.cancel", Route: "POST /tasks/{id}/cancel", Summary: "Cancel a task",
	}
	TaskReopen = ByID[task.Result]{
		ID: "task.reopen", Route: "POST /tasks/{id}/reopen", Summary: "Make a task open again",
	}
	TaskBulk = Body[lifecycle.BulkRequest, domain.List[task.Summary]]{
		ID: "task.bulk", Route: "POST /tasks/bulk", Summary: "Change several tasks, all or none",
	}
	TaskNote = ByIDBody[task.NoteRequest, task.NoteResult]{
		ID: "task.note", Route: "POST /tasks/{id}/notes", Summary: "Leave a note",
	}
	TaskNotes = ByIDQuery[domain.Page, domain.List[channel.Entry]]{
		ID: "task.notes", Route: "GET /tasks/{id}/notes", Summary: "List notes, newest first",
	}
	TaskAcknowledge = ByIDBody[task.AcknowledgeRequest, task.AcknowledgeResult]{
		ID: "task.acknowledge", Route: "POST /tasks/{id}/acknowledge", Summary: "Accept a change of design",
	}
	TaskImport = Body[importing.ImportRequest, importing.ImportResult]{
		ID: "task.import", Route: "POST /imports", Summary: "Import a backlog, all or nothing",
		Timeout: 15 * time.Minute, MaxBodyBytes: domain.MaxImportBytes, BodyTimeout: 10 * time.Minute,
		// Validating by schema would decode the whole backlog twice, and the service checks every record.
		SkipsValidation: true,
	}
	TaskContext = ByIDQuery[packet.Request, packet.Result]{
		ID: "task.context", Route: "GET /tasks/{id}/context", Summary: "Get a task's work packet",
	}
	TaskChecks = ByID[verification.Checklist]{
		ID: "task.checks", Route: "GET /tasks/{id}/checks", Summary: "Get a task's checks and their proofs",
	}
	TaskVerify = ByIDBody[proof.Report, verification.ProofResult]{
		ID: "task.verify", Route: "POST /tasks/{id}/proofs", Summary: "Record runs of a task's checks",
	}
	TaskWaive = ByIDBody[verification.WaiveRequest, verification.ProofResult]{
		ID: "task.waive", Route: "POST /tasks/{id}/waive", Summary: "Waive checks",
	}
	TaskTrust = Body[verification.TrustRequest, verification.TrustRequest]{
		ID: "task.trust", Route: "POST /trusted-checks", Summary: "Put on record that your machine may run some checks",
	}
	TaskChecked = Query[domain.Page, domain.List[verification.Checked]]{
		ID: "task.checked", Route: "GET /checked-tasks", Summary: "List done tasks that have checks",
	}
	TaskMend = ByID[verification.MendResult]{
		ID: "task.mend", Route: "POST /tasks/{id}/mend", Summary: "Open a task for a done one whose checks broke",
	}
	TaskCheckpoint = ByIDBody[task.CheckpointRequest, task.Result]{
		ID: "task.checkpoint", Route: "POST /tasks/{id}/checkpoint", Summary: "Save where your attempt stands",
	}
	TaskDiff = ByID[task.ChangeResult]{
		ID: "task.diff", Route: "GET /tasks/{id}/diff", Summary: "Get what a task changed",
	}
	TaskDecisionRequest = ByIDBody[lifecycle.AskRequest, lifecycle.DecisionResult]{
		ID: "task.decision-request", Route: "POST /tasks/{id}/decision-request", Summary: "Ask a person",
	}
	TaskDecisionResume = ByIDBody[lifecycle.AnswerRequest, lifecycle.DecisionResult]{
		ID: "task.decision-resume", Route: "POST /tasks/{id}/decision-resume", Summary: "Answer what a task waits for",
	}
	TaskSendBack = ByIDBody[lifecycle.SendBackRequest, lifecycle.DecisionResult]{
		ID: "task.send-back", Route: "POST /tasks/{id}/send-back", Summary: "Report a gap in the plan",
	}
	TaskDispute = ByIDBody[lifecycle.DisputeRequest, lifecycle.DecisionResult]{
		ID: "task.dispute", Route: "POST /tasks/{id}/dispute", Summary: "Tell a person that a check is wrong",
	}
	TaskApprove = ByIDBody[lifecycle.ReviewRequest, lifecycle.FinishResult]{
		ID: "task.approve", Route: "POST /tasks/{id}/approve", Summary: "Approve a task in review",
	}
	TaskRequestChanges = ByIDBody[lifecycle.ReviewRequest, task.Result]{
		ID: "task.request-changes", Route: "POST /tasks/{id}/request-changes", Summary: "Return it with comments",
	}
	TaskTakeTurn = ByIDBody[landing.TurnRequest, task.Result]{
		ID: "task.take-turn", Route: "POST /tasks/{id}/landing", Summary: "Take or renew the turn to land",
	}
	TaskEndTurn = ByIDBody[landing.EndTurnRequest, task.Result]{
		ID: "task.end-turn", Route: "POST /tasks/{id}/landing/end", Summary: "End the turn to land",
	}
)
