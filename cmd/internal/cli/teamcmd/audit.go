package teamcmd

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Audit returns `sinaris audit`.
func Audit(a *app.App) *cobra.Command {
	return app.Group("audit", "Read and verify the record of access and approvals", "sinaris audit list\nsinaris audit verify",
		auditList(a), auditExport(a), auditVerify(a))
}

func auditList(a *app.App) *cobra.Command {
	var request audit.ListRequest
	cmd := app.Command("list", "List the Hub's audit log, newest first\n\nA workspace's admin may list its part, with --scoped or --workspace.",
		"sinaris audit list --action token\nsinaris audit list --scoped")
	cmd.Flags().StringVar(&request.Action, "action", "", "only the actions that start with this `TEXT`")
	scoped := cmd.Flags().Bool("scoped", false, "only this workspace's entries")
	app.PageFlags(cmd, &request.Page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[audit.Entry], error) {
		if *scoped || cmd.Flags().Changed("workspace") {
			return ops.AuditWorkspace.Call(ctx, a.Hub, request)
		}
		entries, err := ops.AuditList.Call(ctx, a.Hub, request)
		if refusal, isRefusal := errors.AsType[*domain.Error](err); isRefusal && refusal.Code == domain.Forbidden && !a.Hub.IsAgent {
			refusal.Hint = "a workspace's admin can run `sinaris audit list --scoped`"
		}
		return entries, err
	}, render.List("There are no such entries.", []string{"SEQ", "AT", "ACTION", "WHAT"}, func(_ *terminal.Printer, e audit.Entry) terminal.Row {
		return terminal.Row{e.Seq, render.Time(e.At), e.Action, e.Actor + " " + e.Summary + " " + e.Subject}
	}))
}

func auditExport(a *app.App) *cobra.Command {
	cmd := app.Command("export", "Write the whole chain to standard output, as JSON Lines", "sinaris audit export > audit.jsonl")
	return a.RunsAndAnswers(cmd, func(ctx context.Context, _ []string) error {
		fetch := func(page domain.Page) (domain.List[audit.Entry], error) {
			return ops.AuditExport.Call(ctx, a.Hub, page)
		}
		return client.EachPage(fetch, func(entries []audit.Entry) error {
			for _, entry := range entries {
				if err := a.WriteJSON(entry); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

func auditVerify(a *app.App) *cobra.Command {
	var request audit.VerifyRequest
	cmd := app.Command("verify", `Check that no entry has been edited, removed or moved

Keep the head that it prints. Given that later, it also finds a chain that has been cut short or made anew.`,
		"sinaris audit verify\nsinaris audit verify --head \"$(cat audit.head)\"")
	cmd.Flags().StringVar(&request.Head, "head", "", "the `SEQ:HASH` that an earlier run printed")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (audit.Verified, error) {
		if cmd.Flags().Changed("head") && request.Head == "" {
			return audit.Verified{}, app.Usage(cmd, "--head is empty")
		}
		return ops.AuditVerify.Call(ctx, a.Hub, request)
	}, func(p *terminal.Printer, verified audit.Verified) {
		p.Line("%s Its head is:", p.In(terminal.Good, "The audit log is whole."))
		p.Line("%s", verified.Head)
	})
}
