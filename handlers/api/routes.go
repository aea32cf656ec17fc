package api

import (
	"context"
	"time"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/handlers/wire"
)

const importBodyTimeout = 10 * time.Minute

func (a *api) accessRoutes() {
	access := a.Services.Access
	route(a, operation("token.create", "POST /api/tokens", "Make a token"), withBody(access.CreateToken))
	route(a, operation("token.list", "GET /api/tokens", "List your tokens"), access.ListTokens)
	route(a, operation("token.revoke", "DELETE /api/tokens/{id}", "Revoke a token"), withID(access.RevokeToken))
	route(a, operation("hub.login", "POST /api/login-links", "Make a one-time sign-in link"), withNothing(a.createLoginLink))
	openRoute(a, operation("login.begin", "POST /api/logins", "Get a code for a person to confirm"), access.BeginDevice)
	openRoute(a, operation("login.claim", "POST /api/logins/claim", "Get its tokens, once they have"), access.ClaimDevice)
	route(a, operation("hub.version", "GET /api/version", "Get the Hub's version"), withNothing(a.version))
}

func (a *api) version(context.Context, domain.Actor) (wire.HubVersion, error) {
	return wire.HubVersion{Version: a.Version}, nil
}

func (a *api) createLoginLink(ctx context.Context, actor domain.Actor) (wire.LoginLink, error) {
	path, err := a.Services.Access.CreateLoginLink(ctx, actor)
	return wire.LoginLink{URL: a.URL.String(), LoginURL: a.URL.JoinPath(path).String()}, err
}

func (a *api) workspaceRoutes() {
	workspaces := a.Services.Workspaces
	route(a, operation("workspace.create", "POST /api/workspaces", "Create a workspace"), withBody(workspaces.Create))
	route(a, operation("workspace.list", "GET /api/workspaces", "List your workspaces"), workspaces.List)
	route(a, operation("workspace.show", "GET", "Get the workspace"), withNothing(workspaces.Get))
	route(a, operation("workspace.set", "PATCH", "Change its settings"), withBody(workspaces.Set))
	route(a, operation("workspace.archive", "POST /archive", "Make it read-only"), withNothing(workspaces.Archive))
	route(a, operation("workspace.unarchive", "POST /unarchive", "Let work in it go on"), withNothing(workspaces.Unarchive))
	route(a, operation("workspace.delete", "POST /delete", "Delete an archived workspace, for good"), withBody(workspaces.Delete))
	route(a, operation("workspace.checkout", "POST /checkouts", "Report how a checkout's assets stand"), withBody(workspaces.ReportCheckout))
	route(a, operation("event.list", "GET /events", "Read the feed"), a.Services.Feed.List)
}

func (a *api) sessionRoutes() {
	sessions := a.Services.Sessions
	route(a, operation("agent.register", "POST /sessions", "Register an agent session"), withBody(sessions.Register))
	route(a, operation("agent.list", "GET /sessions", "List sessions"), sessions.List)
	route(a, operation("agent.heartbeat", "POST /sessions/heartbeat", "Renew your lease"), withNothing(sessions.Heartbeat))
	route(a, operation("agent.hook", "POST /hooks", "Report an event of a host's conversation"), withBody(sessions.Hook))
	route(a, operation("agent.show", "GET /sessions/{id}", "Get a session"), withID(a.Services.Activation.Show))
}

func (a *api) taskRoutes() {
	tasks := a.Services.Tasks
	route(a, operation("task.create", "POST /tasks", "Create a task"), withBody(tasks.Create))
	route(a, operation("task.list", "GET /tasks", "List tasks"), a.Services.Listing.List)
	route(a, operation("task.next", "GET /tasks/next", "See what a claim would take"), withNothing(a.Services.Lifecycle.Next))
	route(a, operation("task.claim", "POST /tasks/claim", "Claim a task"), withBody(a.Services.Lifecycle.Claim))
	route(a, operation("task.show", "GET /tasks/{id}", "Get a task"), withID(tasks.Show))
	route(a, operation("task.update", "PATCH /tasks/{id}", "Edit a task"), withIDAndBody(tasks.Update))
	route(a, operation("task.complete", "POST /tasks/{id}/complete", "Complete your task"), withIDAndBody(a.Services.Lifecycle.Complete))
	route(a, operation("task.fail", "POST /tasks/{id}/fail", "Fail your task"), withIDAndBody(a.Services.Lifecycle.Fail))
	route(a, operation("task.release", "POST /tasks/{id}/release", "Give a task back"), withIDAndBody(a.Services.Lifecycle.Release))
	route(a, operation("task.defer", "POST /tasks/{id}/defer", "Put a task aside"), withID(a.Services.Lifecycle.Defer))
	route(a, operation("task.cancel", "POST /tasks/{id}/cancel", "Cancel a task"), withID(a.Services.Lifecycle.Cancel))
	route(a, operation("task.reopen", "POST /tasks/{id}/reopen", "Make a task open again"), withID(a.Services.Lifecycle.Reopen))
	route(a, operation("task.bulk", "POST /tasks/bulk", "Change several tasks, all or none"), withBody(a.Services.Lifecycle.Bulk))
	route(a, operation("task.note", "POST /tasks/{id}/notes", "Leave a note"), withIDAndBody(tasks.Note))
	route(a, operation("task.notes", "GET /tasks/{id}/notes", "List notes, newest first"), withIDAndPage(tasks.Notes))
	route(a, operation("task.acknowledge", "POST /tasks/{id}/acknowledge", "Accept a change of design"), withIDAndBody(tasks.Acknowledge))

	imports := operation("task.import", "POST /imports", "Import a backlog, all or nothing")
	imports.MaxBodyBytes, imports.BodyReadTimeout = domain.MaxImportBytes, importBodyTimeout
	// Validating by schema would decode the whole backlog twice, and the service checks every record.
	imports.SkipValidateBody = true
	route(a, imports, withBody(a.Services.Imports.Import))
}

func (a *api) applyRoutes() {
	tasks := a.Services.Tasks
	route(a, operation("task.context", "GET /tasks/{id}/context", "Get a task's work packet"), withIDAndBudget(a.Services.Packets.Show))
	route(a, operation("task.checks", "GET /tasks/{id}/checks", "Get a task's checks and their proofs"), withID(a.Services.Verification.Checklist))
	route(a, operation("task.verify", "POST /tasks/{id}/proofs", "Record runs of a task's checks"), withIDAndBody(a.Services.Verification.Verify))
	route(a, operation("task.waive", "POST /tasks/{id}/waive", "Waive checks"), withIDAndBody(a.Services.Verification.Waive))
	route(a, operation("task.trust", "POST /trusted-checks", "Put on record that your machine may run some checks"), withBody(a.Services.Verification.Trust))
	route(a, operation("task.checked", "GET /checked-tasks", "List done tasks that have checks"), a.Services.Verification.ListChecked)
	route(a, operation("task.mend", "POST /tasks/{id}/mend", "Open a task for a done one whose checks broke"), withID(a.Services.Verification.Mend))
	route(a, operation("task.checkpoint", "POST /tasks/{id}/checkpoint", "Save where your attempt stands"), withIDAndBody(a.Services.Lifecycle.Checkpoint))
	route(a, operation("task.diff", "GET /tasks/{id}/diff", "Get what a task changed"), withID(tasks.ShowChange))
	route(a, operation("task.decision-request", "POST /tasks/{id}/decision-request", "Ask a person"), withIDAndBody(a.Services.Lifecycle.Ask))
	route(a, operation("task.decision-resume", "POST /tasks/{id}/decision-resume", "Answer what a task waits for"), withIDAndBody(a.Services.Lifecycle.Resume))
	route(a, operation("task.send-back", "POST /tasks/{id}/send-back", "Report a gap in the plan"), withIDAndBody(a.Services.Lifecycle.SendBack))
	route(a, operation("task.approve", "POST /tasks/{id}/approve", "Approve a task in review"), withIDAndBody(a.Services.Lifecycle.Approve))
	route(a, operation("task.request-changes", "POST /tasks/{id}/request-changes", "Return it with comments"), withIDAndBody(a.Services.Lifecycle.RequestChanges))
	route(a, operation("task.take-turn", "POST /tasks/{id}/landing", "Take or renew the turn to land"), withIDAndBody(a.Services.Landing.TakeTurn))
	route(a, operation("task.end-turn", "POST /tasks/{id}/landing/end", "End the turn to land"), withIDAndBody(a.Services.Landing.EndTurn))
}

func (a *api) planRoutes() {
	plans := a.Services.Plans
	route(a, operation("plan.status", "GET /status", "See where the workspace stands"), withNothing(plans.Status))
	route(a, operation("plan.why", "GET /why/{id}", "Say what a task, a part of the plan or a session waits for"), withID(a.Services.Activation.Why))
	route(a, operation("plan.trends", "GET /trends", "See how the work has gone"), withNothing(a.Services.Trends.Show))
	route(a, operation("plan.documents", "GET /documents", "List the latest revision of each document"), plans.ListPublished)

	route(a, operation("guide.new", "POST /guide/new", "Get the guide's template"), withBody(plans.NewGuide))
	route(a, operation("guide.check", "POST /guide/check", "Run the guide's gate"), withBody(plans.CheckGuide))
	route(a, operation("guide.publish", "POST /guide", "Publish the guide"), withBody(plans.PublishGuide))
	route(a, operation("guide.show", "GET /guide", "Get the guide"), plans.ShowGuide)

	route(a, operation("proposal.new", "POST /proposals/new", "Reserve a path, and get a proposal's template"), withBody(plans.NewProposal))
	route(a, operation("proposal.check", "POST /proposals/check", "Run a proposal's gate"), withBody(plans.CheckProposal))
	route(a, operation("proposal.publish", "POST /proposals", "Publish a proposal"), withBody(plans.PublishProposal))
	route(a, operation("proposal.list", "GET /proposals", "List proposals, newest first"), plans.ListProposals)
	route(a, operation("proposal.show", "GET /proposals/{id}", "Get a proposal"), withIDAndShow(plans.ShowProposal))
	route(a, operation("proposal.reject", "POST /proposals/{id}/reject", "Reject a proposal"), withIDAndBody(plans.RejectProposal))

	route(a, operation("milestone.create", "POST /milestones", "Create a milestone"), withBody(plans.CreateMilestone))
	route(a, operation("milestone.list", "GET /milestones", "List milestones"), plans.ListMilestones)
	route(a, operation("milestone.show", "GET /milestones/{id}", "Get a milestone"), withID(plans.ShowMilestone))
	route(a, operation("milestone.update", "PATCH /milestones/{id}", "Edit a milestone"), withIDAndBody(plans.UpdateMilestone))

	route(a, operation("phase.new", "POST /phases/new", "Reserve a path, and get a design's template"), withBody(plans.NewPhase))
	route(a, operation("phase.check", "POST /phases/check", "Run a design's gate"), withBody(plans.CheckPhase))
	route(a, operation("phase.save", "POST /phases", "Save a design, and its tasks with it"), withBody(plans.SavePhase))
	route(a, operation("phase.list", "GET /phases", "List phases"), plans.ListPhases)
	route(a, operation("phase.show", "GET /phases/{id}", "Get a phase"), withIDAndShow(plans.ShowPhase))

	route(a, operation("decision.record", "POST /decisions", "Record a decision"), withBody(plans.RecordDecision))
	route(a, operation("decision.list", "GET /decisions", "List decisions, newest first"), a.Services.Decisions.List)
	route(a, operation("decision.show", "GET /decisions/{id}", "Get a decision"), withID(a.Services.Decisions.Show))
	route(a, operation("decision.answer", "POST /decisions/{id}/answer", "Answer, allow or refuse"), withIDAndBody(a.Services.Lifecycle.Answer))
}
