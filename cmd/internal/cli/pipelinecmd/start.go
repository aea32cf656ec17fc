package pipelinecmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/mcpclient"
	"github.com/sinaris/sinaris/cmd/internal/pipeline"
	"github.com/sinaris/sinaris/cmd/internal/plugin"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	record "github.com/sinaris/sinaris/domain/pipeline"
)

func startPipeline(ctx context.Context, a *app.App, request pipeline.StartRequest, options *pipeline.Options) error {
	result, err := pipeline.Start(ctx, envOf(a), request, *options)
	return answerRun(ctx, a, result, err)
}

func envOf(a *app.App) pipeline.Env {
	return pipeline.Env{
		Env:              a.Env,
		Library:          libraryOf(a),
		LoadServers:      func() (mcpclient.Servers, error) { return plugin.ServersFor(a.Home) },
		TestCommand:      a.Settings.TestCommand,
		UsersTestCommand: a.Settings.UsersTestCommand,
		Conversation:     a.Shell.Session(),
		OnStart:          func(run record.Run) { a.Tell(func(p *terminal.Printer) { showRunStart(p, run) }) },
		OnSteps:          func(changed []record.Step) { a.Tell(func(p *terminal.Printer) { showProgress(p, changed) }) },
	}
}

// answerRun prints how a run has ended, and offers a person its patch.
func answerRun(ctx context.Context, a *app.App, result pipeline.Result, err error) error {
	if err != nil {
		return app.ShowFailed(err, showPipelineRun)
	}
	if err := app.Answer(a, result, showPipelineRun); err != nil {
		return err
	}
	return offerToApply(ctx, a, result)
}

func pipelineResume(a *app.App) *cobra.Command {
	cmd := app.Command("resume RUN", `Carry on a run that failed, was cancelled or was cut off

No step that is done is repeated. It keeps the options that it was started with, but for those given now.`,
		"sinaris pipeline resume RUN-1\nsinaris pipeline resume RUN-1 --max-tokens 4000000")
	options := patchFlags(cmd)
	return a.RunsAndAnswers(cmd, func(ctx context.Context, args []string) error {
		result, err := pipeline.Resume(ctx, envOf(a), args[0], *options)
		return answerRun(ctx, a, result, err)
	})
}
