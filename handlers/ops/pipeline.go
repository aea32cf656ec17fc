package ops

import (
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/pipeline"
)

// The operations on the runs of pipelines.
var (
	PipelineStart = Body[pipeline.StartRequest, pipeline.Result]{
		ID: "pipeline.start", Route: "POST /pipeline-runs", Summary: "Record a new run, as your session",
	}
	PipelineRuns = Query[domain.Page, domain.List[pipeline.Summary]]{
		ID: "pipeline.runs", Route: "GET /pipeline-runs", Summary: "List runs, newest first",
	}
	PipelineShow = ByID[pipeline.Result]{
		ID: "pipeline.show", Route: "GET /pipeline-runs/{id}", Summary: "Get a run, with its steps and its diff",
	}
	PipelineReport = ByIDBody[pipeline.ReportRequest, pipeline.ReportResult]{
		ID: "pipeline.report", Route: "POST /pipeline-runs/{id}/steps", Summary: "Save steps, or say that the run is alive",
	}
	PipelineFinish = ByIDBody[pipeline.FinishRequest, pipeline.Result]{
		ID: "pipeline.finish", Route: "POST /pipeline-runs/{id}/finish", Summary: "End a run, and have its patch scored",
	}
	PipelineResume = ByID[pipeline.Result]{
		ID: "pipeline.resume", Route: "POST /pipeline-runs/{id}/resume", Summary: "Carry on a run that stopped short",
	}
	PipelineCancel = ByID[pipeline.Result]{
		ID: "pipeline.cancel", Route: "POST /pipeline-runs/{id}/cancel", Summary: "Stop a run",
	}
	PipelineApprove = ByIDBody[approval.VoteRequest, pipeline.Result]{
		ID: "pipeline.approve", Route: "POST /pipeline-runs/{id}/approve", Summary: "Approve its patch",
	}
	PipelineReject = ByIDBody[approval.VoteRequest, pipeline.Result]{
		ID: "pipeline.reject", Route: "POST /pipeline-runs/{id}/reject", Summary: "Reject its patch",
	}
	PipelineApply = ByIDBody[pipeline.AppliedRequest, pipeline.Result]{
		ID: "pipeline.apply", Route: "POST /pipeline-runs/{id}/applied", Summary: "Record that its patch is applied",
	}
	PipelineRollback = ByID[pipeline.Result]{
		ID: "pipeline.rollback", Route: "POST /pipeline-runs/{id}/rolled-back", Summary: "Record that it is rolled back",
	}
)
