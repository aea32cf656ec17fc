package journeys

import (
	"context"

	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Gate asks whether this checkout can ship, for one milestone or, with none, as a whole.
func Gate(ctx context.Context, env work.Env, milestone string) (evaluator.GateResult, error) {
	content, err := Content(ctx, env)
	if err != nil {
		return evaluator.GateResult{}, err
	}
	warnOfUnsaved(ctx, env)
	return ops.EvaluatorGate.Call(ctx, env.Hub, evaluator.GateRequest{Content: content, Milestone: milestone})
}

// Waive lets the gate open without a journey for this checkout's content, or takes that back.
func Waive(ctx context.Context, env work.Env, journey string, request evaluator.WaiveRequest) (evaluator.WaiveResult, error) {
	content, err := Content(ctx, env)
	if err != nil {
		return evaluator.WaiveResult{}, err
	}
	request.Fingerprint = content.Fingerprint
	return ops.JourneyWaive.Call(ctx, env.Hub, journey, request)
}

// Report returns the delivery report for some content.
func Report(ctx context.Context, env work.Env, content evaluator.Content, milestone string) (evaluator.ReportResult, error) {
	return ops.EvaluatorReport.Call(ctx, env.Hub, evaluator.ReportRequest{
		Scope:       evaluator.Scope{Milestone: milestone},
		Fingerprint: content.Fingerprint, Commit: content.Commit, Branch: content.Branch, Dirty: content.Dirty,
	})
}
