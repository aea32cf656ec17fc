// Package status says where a workspace stands, as the Hub and this checkout see it together.
package status

import (
	"context"
	"slices"

	"github.com/sinaris/sinaris/cmd/internal/pipeline"
	"github.com/sinaris/sinaris/cmd/internal/planfiles"
	"github.com/sinaris/sinaris/cmd/internal/setup"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/work/documents"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/workspace"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Result is the Hub's status, with what only the checkout knows.
type Result struct {
	plan.Status
	Files  []planfiles.Difference `json:"files"`
	Assets workspace.AssetStatus  `json:"assets"`
}

// Get returns the status. A document that is ahead of what is published may become the next step.
func Get(ctx context.Context, env work.Env) (Result, error) {
	hubs, err := ops.PlanStatus.Call(ctx, env.Hub)
	if err != nil {
		return Result{}, err
	}
	env.WarnOf("a command was cut off", pipeline.CheckNotCutOff(env))
	result := Result{Status: hubs, Assets: setup.ReportAssets(ctx, env).Status}
	if result.Files, err = documents.Compare(ctx, env, document.Kinds()...); err != nil {
		return Result{}, err
	}
	if i := slices.IndexFunc(result.Files, planfiles.Difference.IsAhead); i >= 0 {
		file := result.Files[i]
		result.Next = result.NextBeside(plan.Step{Command: file.Kind.Command(file.Path), Reason: file.Path + " " + documents.Describe(file)})
	}
	return result, nil
}
