package ops

import (
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/task/diagnosis"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/trend"
)

// The operations on the plan: the guide, proposals, milestones, phases and decisions.
var (
	PlanStatus = NoInput[plan.Status]{
		ID: "plan.status", Route: "GET /status", Summary: "See where the workspace stands",
	}
	PlanWhy = ByID[diagnosis.Explanation]{
		ID: "plan.why", Route: "GET /why/{id}", Summary: "Say what a task, a part of the plan or a session waits for",
	}
	PlanTrends = NoInput[trend.Trends]{
		ID: "plan.trends", Route: "GET /trends", Summary: "See how the work has gone",
	}
	PlanDocuments = Query[domain.Page, domain.List[plan.Published]]{
		ID: "plan.documents", Route: "GET /documents", Summary: "List the latest revision of each document",
	}

	GuideNew = Body[plan.DraftRequest, plan.Draft]{
		ID: "guide.new", Route: "POST /guide/new", Summary: "Get the guide's template",
	}
	GuideCheck = Body[plan.GuideRequest, plan.Verdict]{
		ID: "guide.check", Route: "POST /guide/check", Summary: "Run the guide's gate",
	}
	GuidePublish = Body[plan.GuideRequest, plan.GuideResult]{
		ID: "guide.publish", Route: "POST /guide", Summary: "Publish the guide",
	}
	GuideShow = Query[plan.ShowRequest, plan.GuideDetail]{
		ID: "guide.show", Route: "GET /guide", Summary: "Get the guide",
	}

	ProposalNew = Body[plan.DraftRequest, plan.Draft]{
		ID: "proposal.new", Route: "POST /proposals/new", Summary: "Reserve a path, and get a proposal's template",
	}
	ProposalCheck = Body[plan.PublishRequest, plan.Verdict]{
		ID: "proposal.check", Route: "POST /proposals/check", Summary: "Run a proposal's gate",
	}
	ProposalPublish = Body[plan.PublishRequest, plan.ProposalResult]{
		ID: "proposal.publish", Route: "POST /proposals", Summary: "Publish a proposal",
	}
	ProposalList = Query[plan.ProposalListRequest, domain.List[plan.Proposal]]{
		ID: "proposal.list", Route: "GET /proposals", Summary: "List proposals, newest first",
	}
	ProposalShow = ByIDQuery[plan.ShowRequest, plan.ProposalDetail]{
		ID: "proposal.show", Route: "GET /proposals/{id}", Summary: "Get a proposal",
	}
	ProposalReject = ByIDBody[plan.RejectRequest, plan.RejectResult]{
		ID: "proposal.reject", Route: "POST /proposals/{id}/reject", Summary: "Reject a proposal",
	}

	MilestoneCreate = Body[plan.MilestoneRequest, plan.MilestoneResult]{
		ID: "milestone.create", Route: "POST /milestones", Summary: "Create a milestone",
	}
	MilestoneList = Query[domain.Page, domain.List[plan.Milestone]]{
		ID: "milestone.list", Route: "GET /milestones", Summary: "List milestones",
	}
	MilestoneShow = ByID[plan.MilestoneResult]{
		ID: "milestone.show", Route: "GET /milestones/{id}", Summary: "Get a milestone",
	}
	MilestoneUpdate = ByIDBody[plan.MilestoneUpdateRequest, plan.MilestoneResult]{
		ID: "milestone.update", Route: "PATCH /milestones/{id}", Summary: "Edit a milestone",
	}

	PhaseNew = Body[plan.PhaseDraftRequest, plan.Draft]{
		ID: "phase.new", Route: "POST /phases/new", Summary: "Reserve a path, and get a design's template",
	}
	PhaseCheck = Body[plan.PublishRequest, plan.Verdict]{
		ID: "phase.check", Route: "POST /phases/check", Summary: "Run a design's gate",
	}
	PhaseSave = Body[plan.PublishRequest, plan.PhaseResult]{
		ID: "phase.save", Route: "POST /phases", Summary: "Save a design, and its tasks with it",
	}
	PhaseList = Query[plan.PhaseListRequest, domain.List[plan.Phase]]{
		ID: "phase.list", Route: "GET /phases", Summary: "List phases",
	}
	PhaseShow = ByIDQuery[plan.ShowRequest, plan.PhaseDetail]{
		ID: "phase.show", Route: "GET /phases/{id}", Summary: "Get a phase",
	}

	DecisionRecord = Body[plan.DecisionRequest, decision.Result]{
		ID: "decision.record", Route: "POST /decisions", Summary: "Record a decision",
	}
	DecisionList = Query[decision.ListRequest, domain.List[decision.Decision]]{
		ID: "decision.list", Route: "GET /decisions", Summary: "List decisions, newest first",
	}
	DecisionShow = ByID[decision.Result]{
		ID: "decision.show", Route: "GET /decisions/{id}", Summary: "Get a decision",
	}
	DecisionAnswer = ByIDBody[decision.Reply, lifecycle.DecisionResult]{
		ID: "decision.answer", Route: "POST /decisions/{id}/answer", Summary: "Answer, allow, refuse or give a verdict",
	}
)
