package api

func (a *api) pipelineRoutes() {
	runs := a.Services.Pipelines
	route(a, operation("pipeline.start", "POST /pipeline-runs", "Record a new run, as your session"), withBody(runs.Start))
	route(a, operation("pipeline.runs", "GET /pipeline-runs", "List runs, newest first"), runs.List)
	route(a, operation("pipeline.show", "GET /pipeline-runs/{id}", "Get a run, with its steps and its diff"), withID(runs.Show))
	route(a, operation("pipeline.report", "POST /pipeline-runs/{id}/steps", "Save steps, or say that the run is alive"), withIDAndBody(runs.Report))
	route(a, operation("pipeline.finish", "POST /pipeline-runs/{id}/finish", "End a run, and have its patch scored"), withIDAndBody(runs.Finish))
	route(a, operation("pipeline.resume", "POST /pipeline-runs/{id}/resume", "Carry on a run that stopped short"), withID(runs.Resume))
	route(a, operation("pipeline.cancel", "POST /pipeline-runs/{id}/cancel", "Stop a run"), withID(runs.Cancel))
	route(a, operation("pipeline.approve", "POST /pipeline-runs/{id}/approve", "Approve its patch"), withIDAndBody(runs.Approve))
	route(a, operation("pipeline.reject", "POST /pipeline-runs/{id}/reject", "Reject its patch"), withIDAndBody(runs.Reject))
	route(a, operation("pipeline.apply", "POST /pipeline-runs/{id}/applied", "Record that its patch is applied"), withIDAndBody(runs.MarkApplied))
	route(a, operation("pipeline.rollback", "POST /pipeline-runs/{id}/rolled-back", "Record that it is rolled back"), withID(runs.MarkRolledBack))
}
