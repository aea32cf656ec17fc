package searchcmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/providercmd"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/explain"
	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/cmd/internal/search"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
)

const (
	defaultPromptBytes = 24_000
	leastPromptBytes   = 2_000
	mostPromptBytes    = 200_000
)

// explainPreview is all that a dry run would have sent, and to whom.
type explainPreview struct {
	Request   llm.Request      `json:"request"`
	Sources   []explain.Source `json:"sources"`
	Providers []llm.Provider   `json:"providers"`
}

type explanation struct {
	Answer    string             `json:"answer"`
	Citations []explain.Citation `json:"citations"`
	Sources   []explain.Source   `json:"sources"`
	Provider  string             `json:"provider"`
	Model     string             `json:"model"`
	Usage     llm.Usage          `json:"usage"`
	Truncated bool               `json:"truncated"`
}

// Explain returns `sinaris explain`.
func Explain(a *app.App) *cobra.Command {
	var preference llm.Preference
	cmd := app.Command("explain WHAT...", `Have a model answer a question about this checkout, citing files and lines

It is sent the best parts of the files, decisions and memories that a search finds, with secrets taken out, and nothing else.`,
		"sinaris explain how a lapsed claim is freed\nsinaris explain src/parse.go --optimize privacy\nsinaris explain sign-in --dry-run")
	providercmd.RouteFlags(cmd, &preference)
	budget := cmd.Flags().Int("budget", defaultPromptBytes, "the most `BYTES` to send, from 2000 to 200000")
	dryRun := cmd.Flags().Bool("dry-run", false, "print exactly what would be sent, and send nothing")
	return a.RunsAndAnswers(cmd, func(ctx context.Context, args []string) error {
		if *budget < leastPromptBytes || *budget > mostPromptBytes {
			return app.Usage(cmd, "the budget must be from %d to %d bytes", leastPromptBytes, mostPromptBytes)
		}
		route, err := llm.RouteFor(ctx, a.Home, preference)
		if err != nil && !*dryRun {
			return err
		}
		a.WarnOf("it could not be sent", err)
		prompt, err := search.Prompt(ctx, a.Env, args, *budget)
		if err != nil {
			return err
		}
		if *dryRun {
			return app.Answer(a, explainPreview{prompt.Request, prompt.Sources, append([]llm.Provider{}, route...)}, showPreview)
		}
		return askModel(ctx, a, route, prompt)
	})
}

// askModel prints text as it comes, a line at a time, since only whole lines can be made safe for a terminal.
func askModel(ctx context.Context, a *app.App, route []llm.Provider, prompt explain.Prompt) error {
	out, partial := terminal.New(a.Out), ""
	router := llm.Router{Route: route, OnFailure: func(provider, reason string) {
		partial = ""
		a.Warn(provider + " failed: " + reason)
	}}
	if !a.WantsJSON() && terminal.Is(a.Out) {
		router.OnText = func(text string) {
			partial += text
			if strings.Contains(text, "\n") {
				end := strings.LastIndex(partial, "\n")
				out.Block("", partial[:end])
				partial = partial[end+1:]
			}
		}
	}
	reply, err := router.Complete(ctx, prompt.Request)
	if err != nil {
		return err
	}
	if router.OnText == nil {
		partial = reply.Text
	}
	result := explanation{reply.Text, prompt.Citations(reply.Text), prompt.Sources, reply.Provider, reply.Model, reply.Usage, reply.Truncated}
	return app.Answer(a, result, func(p *terminal.Printer, result explanation) {
		p.Block("", strings.TrimRight(partial, "\n"))
		showGrounds(p, result)
	})
}

func showGrounds(p *terminal.Printer, e explanation) {
	p.Line("")
	if e.Truncated {
		render.Warnings(p, "the answer was cut at its limit of tokens")
	}
	for _, citation := range e.Citations {
		if !citation.Sent {
			render.Warnings(p, "it cites "+citation.String()+", which it was not shown")
		}
	}
	p.Line("%s", p.In(terminal.Faint, "Read: "+strings.Join(domain.Map(e.Sources, explain.Source.String), ", ")))
	p.Line("%s", p.In(terminal.Faint, fmt.Sprintf("%s (%s): %d tokens in, %d out", e.Provider, e.Model, e.Usage.InputTokens, e.Usage.OutputTokens)))
}

func showPreview(p *terminal.Printer, preview explainPreview) {
	p.Block("", preview.Request.System+"\n\n"+preview.Request.Messages[0].Content+"\n")
	to := domain.Map(preview.Providers, func(p llm.Provider) string { return p.Model + " at " + p.Address() })
	size := len(preview.Request.System) + len(preview.Request.Messages[0].Content)
	p.Line("%s", p.In(terminal.Faint, fmt.Sprintf("Nothing was sent. These %d bytes would go to: %s", size, cmp.Or(strings.Join(to, ", then "), "no one"))))
}
