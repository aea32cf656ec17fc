package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
)

// content describes the checkout as it is now.
func (a *app) content(ctx context.Context) (evaluator.Content, error) {
	here, err := repo.Open(a.checkout.Root)
	if err != nil {
		return evaluator.Content{}, err
	}
	content, err := here.Content(ctx, isShipped)
	fingerprint, _ := content.Fingerprint(isShipped)
	return evaluator.Content{Fingerprint: fingerprint, Commit: content.Commit, Branch: content.Branch, Dirty: content.IsDirty}, err
}

// isShipped leaves out only the plan's documents and Sinaris's own records, so that planning the next release does not close the gate on this one.
func isShipped(file string) bool {
	for _, kind := range document.Kinds() {
		if strings.HasPrefix(file, kind.Folder()+"/") && strings.HasSuffix(strings.ToLower(file), ".md") {
			return false
		}
	}
	return file != ".sinaris/config.toml" && file != ".sinaris/assets.json"
}

// warnOfUnsavedJourneys is silent if it cannot tell, since the command's own call then says why.
func (a *app) warnOfUnsavedJourneys(ctx context.Context) {
	published, err := everyPage[plan.Published](ctx, a, "/documents")
	if err != nil {
		return
	}
	files, _ := a.planFiles().Compare(ctx, published, document.JourneyKind)
	for _, file := range files {
		if file.IsAhead() {
			showWarnings(terminal.New(a.Err), file.Path+" "+stateText(file)+", and only what is saved counts: `"+file.Kind.Command(file.Path)+"`")
		}
	}
}

func (a *app) evaluatorGate() *cobra.Command {
	var request evaluator.GateRequest
	cmd := command("gate", `Ask whether this checkout can ship

It exits with 0 only if every required journey has passed on the content as it is now, or is waived for it.
With a milestone, its tasks must also be done, with nothing flagged. Otherwise it lists every reason.`,
		"sinaris evaluator gate\nsinaris evaluator gate --milestone M-1")
	cmd.Flags().StringVar(&request.Milestone, "milestone", "", "for this `MILESTONE`: its tasks count, and other milestones' journeys do not")
	return runs(a, cmd, func(ctx context.Context, _ []string) (result evaluator.GateResult, err error) {
		if request.Content, err = a.content(ctx); err != nil {
			return result, err
		}
		a.warnOfUnsavedJourneys(ctx)
		return call[evaluator.GateResult](ctx, a, client.Post("/evaluator/gate", request))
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

func showObjections(p *terminal.Printer, objections []domain.Objection) {
	for _, objection := range objections {
		p.Line("  - %s %s", objection.Message, p.In(terminal.Faint, "("+objection.Code+")"))
		p.Line("    %s %s", p.In(terminal.Faint, "fix:"), objection.Hint)
	}
}

func (a *app) evaluatorWaive() *cobra.Command {
	var input struct {
		Reason   string `json:"reason,omitempty"`
		Withdraw bool   `json:"withdraw,omitempty"`
	}
	cmd := command("waive JOURNEY", "Let the gate open without a journey, for this checkout's content\n\nOnly a maintainer may. Any edit ends the waiver.",
		`sinaris evaluator waive J-2 --reason "The payment sandbox is down; checked by hand"
sinaris evaluator waive J-2 --withdraw`)
	cmd.Flags().StringVar(&input.Reason, "reason", "", "why it need not pass")
	cmd.Flags().BoolVar(&input.Withdraw, "withdraw", false, "take the waiver back")
	a.takesStdin(cmd, &input)
	return runs(a, cmd, func(ctx context.Context, args []string) (evaluator.WaiveResult, error) {
		content, err := a.content(ctx)
		if err != nil {
			return evaluator.WaiveResult{}, err
		}
		request := evaluator.WaiveRequest{Fingerprint: content.Fingerprint, Reason: input.Reason, Withdraw: input.Withdraw}
		return call[evaluator.WaiveResult](ctx, a, client.Post(under("/journeys")(args)+"/waive", request))
	}, func(p *terminal.Printer, result evaluator.WaiveResult) {
		if result.Waiver == nil {
			p.Line("%s is no longer waived.", p.In(terminal.Strong, result.Journey.ID))
		} else {
			p.Line("Waived %s, until the content changes.", p.In(terminal.Strong, result.Journey.ID))
		}
	})
}

func (a *app) evaluatorReport() *cobra.Command {
	var request evaluator.ReportRequest
	cmd := command("report", "Write the delivery report, as Markdown\n\nIt traces proposal, design, task, criterion, proof, commit and sign-off.",
		"sinaris evaluator report --milestone M-1\nsinaris evaluator report --notes --output ../NOTES.md")
	cmd.Flags().StringVar(&request.Milestone, "milestone", "", "only for this `MILESTONE`")
	onlyNotes := cmd.Flags().Bool("notes", false, "write only the release notes")
	output := cmd.Flags().StringP("output", "o", "", "write it to this `FILE`")
	textOf := func(result evaluator.ReportResult) string {
		if *onlyNotes {
			return result.Report.ReleaseNotes
		}
		return result.Report.Markdown
	}
	return runs(a, cmd, func(ctx context.Context, _ []string) (result evaluator.ReportResult, err error) {
		content, err := a.content(ctx)
		if err != nil {
			return result, err
		}
		request.Fingerprint, request.Commit, request.Branch, request.Dirty = content.Fingerprint, content.Commit, content.Branch, content.Dirty
		if result, err = call[evaluator.ReportResult](ctx, a, client.Get("/evaluator/report", request)); err != nil || *output == "" {
			return result, err
		}
		if err := writeOutput(*output, []byte(textOf(result))); err != nil {
			return result, err
		}
		if after, err := a.content(ctx); err == nil && after.Fingerprint != content.Fingerprint {
			showWarnings(terminal.New(a.Err), *output+" is part of the checkout's content, so the gate now needs new runs. Move it out, or have git ignore it")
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
