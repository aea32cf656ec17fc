package api

import (
	"encoding/base64"

	"github.com/sinaris/sinaris/domain"
)

func (a *api) journeyRoutes() {
	s := a.Services.Evaluator
	route(a, operation("journey.new", "POST /journeys/new", "Reserve a path, and get a journey's template"), withBody(a.Services.Plans.NewJourney))
	route(a, operation("journey.check", "POST /journeys/check", "Run a journey's gate"), withBody(s.CheckJourney))
	route(a, operation("journey.save", "POST /journeys", "Save a journey"), withBody(s.SaveJourney))
	route(a, operation("journey.list", "GET /journeys", "List journeys, with their recent runs"), s.Journeys)
	route(a, operation("journey.show", "GET /journeys/{id}", "Get a journey"), withIDAndShow(s.ShowJourney))
	route(a, operation("journey.disable", "POST /journeys/{id}/disable", "Take a journey out of the gate"), withID(s.DisableJourney))
	route(a, operation("journey.enable", "POST /journeys/{id}/enable", "Put it back"), withID(s.EnableJourney))
	route(a, operation("journey.waive", "POST /journeys/{id}/waive", "Waive it for some content"), withIDAndBody(s.Waive))
	route(a, operation("journey.start", "POST /journeys/{id}/runs", "Start a run"), withIDAndBody(s.Start))
}

func (a *api) evaluatorRoutes() {
	s := a.Services.Evaluator
	route(a, operation("evaluator.runs", "GET /evaluator/runs", "List runs, newest first"), s.Runs)
	route(a, operation("evaluator.show", "GET /evaluator/runs/{id}", "Get a run"), withID(s.ShowRun))
	route(a, operation("evaluator.touch", "POST /evaluator/runs/{id}/touch", "Keep a run from reading as abandoned"), withID(s.Touch))
	route(a, operation("evaluator.checks", "POST /evaluator/runs/{id}/checks", "Record the runs of its checks"), withIDAndBody(s.RecordChecks))
	route(a, operation("evaluator.record", "POST /evaluator/runs/{id}/record", "Judge a checkpoint"), withIDAndBody(s.Record))
	route(a, operation("evaluator.finish", "POST /evaluator/runs/{id}/finish", "End a run"), withID(s.Finish))
	route(a, operation("evaluator.cancel", "POST /evaluator/runs/{id}/cancel", "Give a run up"), withID(s.Cancel))
	route(a, operation("evaluator.approve", "POST /evaluator/runs/{id}/approve", "Sign a run off"), withIDAndBody(s.Approve))
	route(a, operation("evaluator.reject", "POST /evaluator/runs/{id}/reject", "Reject a run"), withIDAndBody(s.Reject))
	route(a, operation("evaluator.open-tasks", "POST /evaluator/runs/{id}/tasks", "Open a task for each failed checkpoint"), withID(s.OpenTasks))

	attaching := operation("evaluator.attach", "POST /evaluator/runs/{id}/evidence", "Attach a file to a checkpoint")
	attaching.MaxBodyBytes = int64(base64.StdEncoding.EncodedLen(domain.MaxEvidenceBytes)) + evidenceEnvelopeBytes
	route(a, attaching, withIDAndBody(s.Attach))
	route(a, operation("evaluator.evidence", "GET /evaluator/evidence/{id}", "Get a file of evidence"), withID(s.Evidence))

	route(a, operation("evaluator.gate", "POST /evaluator/gate", "Pass the delivery gate with some content, or get every reason why not"), withBody(s.Pass))
	route(a, operation("evaluator.last-gate", "GET /evaluator/gate", "Get the gate as of the content that was reported last"), s.LastGate)
	route(a, operation("evaluator.report", "GET /evaluator/report", "Get the delivery report"), s.Report)
	route(a, operation("inbox.list", "GET /inbox", "List what waits on you"), a.Services.Inbox.List)
}

// evidenceEnvelopeBytes is room for what surrounds a file in its request.
const evidenceEnvelopeBytes = 64 << 10
