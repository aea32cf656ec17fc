package evaluatorcmd

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/cmd/internal/work/journeys"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/evaluator"
)

func evaluatorGate(a *app.App) *cobra.Command {
	cmd := app.Command("gate", `Ask whether this checkout can ship

It exits with 0 only if every required journey has passed on the content as it is now, or is waived for it.
With a milestone, its tasks must also be done, with nothing flagged. Otherwise it lists every reason.`,
		"sinaris evaluator gate\nsinaris evaluator gate --milestone M-1")
	milestone := cmd.Flags().String("milestone", "", "for this `MILESTONE`: its tasks count, and other milestones' journeys do not")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (evaluator.GateResult, error) {
		return journeys.Gate(ctx, a.Env, *milestone)
	}, showGate)
}

func showGate(p *terminal.Printer, result evaluator.GateResult) {
	p.Line("%s %s", p.In(terminal.Good, "The delivery gate is open"), "on "+result.Gate.Content.Where()+".")
	p.Table(nil, domain.Map(result.Gate.Journeys, func(standing evaluator.Standing) terminal.Row {
		j, words := standing.Journey, standing.Words()
		switch {
		case j.Disabled:
			words = "-"
		case words == "waived":
			words += " by " + standing.Waiver.By
		case standing.Run != nil:
			words = standing.Run.Words() + " in " + standing.Run.ID.String()
		}
		return terminal.Row{"", j.ID, j.Role(), words, j.Title}
	}))
}

func evaluatorWaive(a *app.App) *cobra.Command {
	var input struct {
		Reason   string `json:"reason,omitempty"`
		Withdraw bool   `json:"withdraw,omitempty"`
	}
	cmd := app.Command("waive JOURNEY", "Let the gate open without a journey, for this checkout's content\n\nOnly a maintainer may. Any edit ends the waiver.",
		`sinaris evaluator waive J-2 --reason "The payment sandbox is down; checked by hand"
sinaris evaluator waive J-2 --withdraw`)
	cmd.Flags().StringVar(&input.Reason, "reason", "", "why it need not pass")
	cmd.Flags().BoolVar(&input.Withdraw, "withdraw", false, "take the waiver back")
	a.TakesStdin(cmd, &input)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (evaluator.WaiveResult, error) {
		return journeys.Waive(ctx, a.Env, args[0], evaluator.WaiveRequest{Reason: input.Reason, Withdraw: input.Withdraw})
	}, func(p *terminal.Printer, result evaluator.WaiveResult) {
		if result.Waiver == nil {
			p.Line("%s is no longer waived.", p.In(terminal.Strong, result.Journey.ID))
		} else {
			p.Line("Waived %s, until the content changes.", p.In(terminal.Strong, result.Journey.ID))
		}
	})
}

func evaluatorReport(a *app.App) *cobra.Command {
	cmd := app.Command("report", "Write the delivery report, as Markdown\n\nIt traces proposal, design, task, criterion, proof, commit and sign-off.",
		"sinaris evaluator report --milestone M-1\nsinaris evaluator report --notes --output ../NOTES.md")
	milestone := cmd.Flags().String("milestone", "", "only for this `MILESTONE`")
	onlyNotes := cmd.Flags().Bool("notes", false, "write only the release notes")
	output := cmd.Flags().StringP("output", "o", "", "write it to this `FILE`")
	textOf := func(result evaluator.ReportResult) string {
		if *onlyNotes {
			return result.Report.ReleaseNotes
		}
		return result.Report.Markdown
	}
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (result evaluator.ReportResult, err error) {
		content, err := journeys.Content(ctx, a.Env)
		if err != nil {
			return result, err
		}
		if result, err = journeys.Report(ctx, a.Env, content, *milestone); err != nil || *output == "" {
			return result, err
		}
		if err := writeOutput(*output, []byte(textOf(result))); err != nil {
			return result, err
		}
		if after, err := journeys.Content(ctx, a.Env); err == nil && after.Fingerprint != content.Fingerprint {
			a.Warn(*output + " is part of the checkout's content, so the gate now needs new runs. Move it out, or have git ignore it")
		}
		return result, nil
	}, func(p *terminal.Printer, result evaluator.ReportResult) { showText(p, *output, textOf(result)) })
}

func writeOutput(file string, content []byte) error {
	if err := os.WriteFile(file, content, 0o644); err != nil { //nolint:gosec // It is the user's own file, to share.
		return domain.Errorf(domain.Invalid, "the output cannot be written: %s", err).Next("name a file in a folder that exists")
	}
	return nil
}

// showText prints text, unless it has gone to a file.
func showText(p *terminal.Printer, file, text string) {
	if file != "" {
		p.Line("Wrote %s", p.In(terminal.Strong, file))
	} else {
		p.Block("", strings.TrimRight(text, "\n"))
	}
}
