package ops

import (
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/domain/plan"
)

// The operations on journeys, their runs and the delivery gate.
var (
	JourneyNew = Body[plan.DraftRequest, plan.Draft]{
		ID: "journey.new", Route: "POST /journeys/new", Summary: "Reserve a path, and get a journey's template",
	}
	JourneyCheck = Body[plan.PublishRequest, plan.Verdict]{
		ID: "journey.check", Route: "POST /journeys/check", Summary: "Run a journey's gate",
	}
	JourneySave = Body[plan.PublishRequest, evaluator.JourneyResult]{
		ID: "journey.save", Route: "POST /journeys", Summary: "Save a journey",
	}
	JourneyList = Query[evaluator.JourneysRequest, domain.List[evaluator.Journey]]{
		ID: "journey.list", Route: "GET /journeys", Summary: "List journeys, with their recent runs",
	}
	JourneyShow = ByIDQuery[plan.ShowRequest, evaluator.JourneyDetail]{
		ID: "journey.show", Route: "GET /journeys/{id}", Summary: "Get a journey",
	}
	JourneyDisable = ByID[evaluator.JourneyResult]{
		ID: "journey.disable", Route: "POST /journeys/{id}/disable", Summary: "Take a journey out of the gate",
	}
	JourneyEnable = ByID[evaluator.JourneyResult]{
		ID: "journey.enable", Route: "POST /journeys/{id}/enable", Summary: "Put it back",
	}
	JourneyWaive = ByIDBody[evaluator.WaiveRequest, evaluator.WaiveResult]{
		ID: "journey.waive", Route: "POST /journeys/{id}/waive", Summary: "Waive it for some content",
	}
	JourneyStart = ByIDBody[evaluator.Content, evaluator.RunResult]{
		ID: "journey.start", Route: "POST /journeys/{id}/runs", Summary: "Start a run",
	}

	EvaluatorRuns = Query[evaluator.RunsRequest, domain.List[evaluator.RunSummary]]{
		ID: "evaluator.runs", Route: "GET /evaluator/runs", Summary: "List runs, newest first",
	}
	EvaluatorShow = ByID[evaluator.RunResult]{
		ID: "evaluator.show", Route: "GET /evaluator/runs/{id}", Summary: "Get a run",
	}
	EvaluatorTouch = ByID[evaluator.RunResult]{
		ID: "evaluator.touch", Route: "POST /evaluator/runs/{id}/touch", Summary: "Keep a run from reading as abandoned",
	}
	EvaluatorChecks = ByIDBody[evaluator.ChecksReport, evaluator.RunResult]{
		ID: "evaluator.checks", Route: "POST /evaluator/runs/{id}/checks", Summary: "Record the runs of its checks",
	}
	EvaluatorRecord = ByIDBody[evaluator.RecordRequest, evaluator.RunResult]{
		ID: "evaluator.record", Route: "POST /evaluator/runs/{id}/record", Summary: "Judge a checkpoint",
	}
	EvaluatorFinish = ByID[evaluator.RunResult]{
		ID: "evaluator.finish", Route: "POST /evaluator/runs/{id}/finish", Summary: "End a run",
	}
	EvaluatorCancel = ByID[evaluator.RunResult]{
		ID: "evaluator.cancel", Route: "POST /evaluator/runs/{id}/cancel", Summary: "Give a run up",
	}
	EvaluatorApprove = ByIDBody[evaluator.ReviewRequest, evaluator.RunResult]{
		ID: "evaluator.approve", Route: "POST /evaluator/runs/{id}/approve", Summary: "Sign a run off",
	}
	EvaluatorReject = ByIDBody[evaluator.ReviewRequest, evaluator.RunResult]{
		ID: "evaluator.reject", Route: "POST /evaluator/runs/{id}/reject", Summary: "Reject a run",
	}
	EvaluatorOpenTasks = ByID[evaluator.Repairs]{
		ID: "evaluator.open-tasks", Route: "POST /evaluator/runs/{id}/tasks", Summary: "Open a task for each failed checkpoint",
	}
	EvaluatorAttach = ByIDBody[evaluator.AttachRequest, evaluator.RunResult]{
		ID: "evaluator.attach", Route: "POST /evaluator/runs/{id}/evidence", Summary: "Attach a file to a checkpoint",
		MaxBodyBytes: evidenceRequestBytes,
	}
	EvaluatorEvidence = ByID[evaluator.Evidence]{
		ID: "evaluator.evidence", Route: "GET /evaluator/evidence/{id}", Summary: "Get a file of evidence",
	}
	EvaluatorGate = Body[evaluator.GateRequest, evaluator.GateResult]{
		ID: "evaluator.gate", Route: "POST /evaluator/gate", Summary: "Pass the delivery gate with some content, or get every reason why not",
	}
	EvaluatorLastGate = Query[evaluator.Scope, evaluator.GateResult]{
		ID: "evaluator.last-gate", Route: "GET /evaluator/gate", Summary: "Get the gate as of the content that was reported last",
	}
	EvaluatorReport = Query[evaluator.ReportRequest, evaluator.ReportResult]{
		ID: "evaluator.report", Route: "GET /evaluator/report", Summary: "Get the delivery report",
	}
)

// evidenceRequestBytes holds the largest file of evidence as base64, and what surrounds it in its request.
const evidenceRequestBytes = (domain.MaxEvidenceBytes+2)/3*4 + 64<<10
