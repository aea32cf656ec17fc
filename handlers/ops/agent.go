package ops

import (
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/dispatch"
)

// The operations on agent sessions, and the runners that wake them.
var (
	AgentMessage = ByIDBody[activation.MessageRequest, activation.Sent]{
		ID: "agent.message", Route: "POST /sessions/{id}/messages", Summary: "Send a session a message",
	}
	AgentResume = ByIDBody[activation.ResumeRequest, activation.Sent]{
		ID: "agent.resume", Route: "POST /sessions/{id}/resume", Summary: "Ask a session to carry on",
	}
	AgentSet = ByIDBody[activation.SetRequest, agent.Result]{
		ID: "agent.set", Route: "PATCH /sessions/{id}", Summary: "Change a session's options",
	}
	AgentStop = ByID[activation.WakeResult]{
		ID: "agent.stop", Route: "POST /sessions/{id}/stop", Summary: "Stop a session's run",
	}
	AgentLaunch = Body[activation.LaunchRequest, activation.Launched]{
		ID: "agent.launch", Route: "POST /sessions/launch", Summary: "Start a new session on a task",
	}
	AgentTranscript = ByIDQuery[domain.Page, domain.List[activation.Line]]{
		ID: "agent.transcript", Route: "GET /sessions/{id}/transcript", Summary: "Read a transcript, newest first",
	}
	AgentEvents = Body[dispatch.ReceiveRequest, dispatch.Received]{
		ID: "agent.events", Route: "POST /sessions/events", Summary: "Take the AgentEvents that wait for you",
	}
	AgentRegister = Body[agent.RegisterRequest, agent.Result]{
		ID: "agent.register", Route: "POST /sessions", Summary: "Register an agent session",
	}
	AgentList = Query[domain.Page, domain.List[agent.Session]]{
		ID: "agent.list", Route: "GET /sessions", Summary: "List sessions",
	}
	AgentHeartbeat = NoInput[agent.Result]{
		ID: "agent.heartbeat", Route: "POST /sessions/heartbeat", Summary: "Renew your lease",
	}
	AgentHook = Body[agent.HookRequest, agent.HookResult]{
		ID: "agent.hook", Route: "POST /hooks", Summary: "Report an event of a host's conversation",
	}
	AgentShow = ByID[activation.Detail]{
		ID: "agent.show", Route: "GET /sessions/{id}", Summary: "Get a session",
	}

	DispatchList = Query[activation.DispatchesRequest, domain.List[dispatch.Dispatch]]{
		ID: "dispatch.list", Route: "GET /dispatches", Summary: "List dispatches, newest first",
	}
	DispatchConfirm = Body[dispatch.ConfirmRequest, dispatch.Confirmed]{
		ID: "dispatch.confirm", Route: "POST /dispatches/confirm", Summary: "Say that a hook's events were passed on",
	}
	DispatchDrop = ByID[dispatch.Result]{
		ID: "dispatch.drop", Route: "POST /dispatches/{id}/drop", Summary: "Give a dispatch up",
	}

	UsageList = Query[activation.UsageRequest, domain.List[activation.UsageItem]]{
		ID: "usage.list", Route: "GET /usage", Summary: "Sum tokens and cost by session or task",
	}

	RecoveryList = Query[domain.Page, domain.List[activation.Trouble]]{
		ID: "recovery.list", Route: "GET /recovery", Summary: "List what will not mend itself",
	}

	RunnerWait = Body[activation.OrdersRequest, activation.Orders]{
		ID: "runner.wait", Route: "POST /runner/wait", Summary: "Check in, and wait for orders",
		Waits: true,
	}
	RunnerBegin = Body[activation.BeginRequest, activation.Begun]{
		ID: "runner.begin", Route: "POST /runner/wakes", Summary: "Begin a wake",
	}
	RunnerFinish = ByIDBody[activation.Report, activation.WakeResult]{
		ID: "runner.finish", Route: "POST /runner/wakes/{id}", Summary: "Report how a wake ended",
	}
	RunnerTranscript = ByIDBody[activation.TranscriptAnswer, activation.Answered]{
		ID: "runner.transcript", Route: "POST /runner/transcripts/{id}", Summary: "Answer an order for a transcript",
	}
)
