package api

func (a *api) activationRoutes() {
	activation, dispatches := a.Services.Activation, a.Services.Dispatches
	route(a, operation("task.assign", "POST /tasks/{id}/assign", "Give a task to a session"), withIDAndBody(a.Services.Lifecycle.Assign))
	route(a, operation("task.continue", "POST /tasks/{id}/continue", "Ask a task's session to carry on"), withIDAndBody(a.Services.Lifecycle.Continue))

	route(a, operation("agent.message", "POST /sessions/{id}/messages", "Send a session a message"), withIDAndBody(activation.Message))
	route(a, operation("agent.resume", "POST /sessions/{id}/resume", "Ask a session to carry on"), withIDAndBody(activation.Resume))
	route(a, operation("agent.set", "PATCH /sessions/{id}", "Change a session's options"), withIDAndBody(activation.Set))
	route(a, operation("agent.stop", "POST /sessions/{id}/stop", "Stop a session's run"), withID(activation.Stop))
	route(a, operation("agent.launch", "POST /sessions/launch", "Start a new session on a task"), withBody(activation.Launch))
	route(a, operation("agent.transcript", "GET /sessions/{id}/transcript", "Read a transcript, newest first"), withIDAndPage(activation.Transcript))
	route(a, operation("agent.events", "POST /sessions/events", "Take the AgentEvents that wait for you"), withBody(dispatches.Receive))

	route(a, operation("dispatch.list", "GET /dispatches", "List dispatches, newest first"), activation.Dispatches)
	route(a, operation("dispatch.confirm", "POST /dispatches/confirm", "Say that a hook's events were passed on"), withBody(dispatches.Confirm))
	route(a, operation("dispatch.drop", "POST /dispatches/{id}/drop", "Give a dispatch up"), withID(dispatches.Drop))
	route(a, operation("usage.list", "GET /usage", "Sum tokens and cost by session or task"), activation.Usage)
	route(a, operation("recovery.list", "GET /recovery", "List what will not mend itself"), activation.Recovery)
}

func (a *api) runnerRoutes() {
	activation := a.Services.Activation
	route(a, operation("runner.wait", "POST /runner/wait", "Check in, and wait for orders"), withBody(activation.Await))
	route(a, operation("runner.begin", "POST /runner/wakes", "Begin a wake"), withBody(activation.Begin))
	route(a, operation("runner.finish", "POST /runner/wakes/{id}", "Report how a wake ended"), withIDAndBody(activation.Finish))
	route(a, operation("runner.transcript", "POST /runner/transcripts/{id}", "Answer an order for a transcript"), withIDAndBody(activation.AnswerTranscript))
}
