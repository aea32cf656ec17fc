package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/audit"
)

func (a *app) auditCommand() *cobra.Command {
	return group("audit", "Read and verify the record of access and approvals", "sinaris audit list\nsinaris audit verify",
		a.auditList(), a.auditExport(), a.auditVerify())
}

func (a *app) auditList() *cobra.Command {
	var request audit.ListRequest
	cmd := command("list", "List the Hub's audit log, newest first\n\nA workspace's admin may list its part, with --scoped or --workspace.",
		"sinaris audit list --action token\nsinaris audit list --scoped")
	cmd.Flags().StringVar(&request.Action, "action", "", "only the actions that start with this `TEXT`")
	scoped := cmd.Flags().Bool("scoped", false, "only this workspace's entries")
	pageFlags(cmd, &request.Page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[audit.Entry], error) {
		if *scoped || cmd.Flags().Changed("workspace") {
			return call[domain.List[audit.Entry]](ctx, a, client.Get("/audit", request))
		}
		entries, err := callHub[domain.List[audit.Entry]](ctx, a, client.Get("/api/audit", request))
		if refusal, isRefusal := errors.AsType[*domain.Error](err); isRefusal && refusal.Code == domain.Forbidden && !a.isAgent() {
			refusal.Hint = "a workspace's admin can run `sinaris audit list --scoped`"
		}
		return entries, err
	}, showList("There are no such entries.", []string{"SEQ", "AT", "ACTION", "WHAT"}, func(_ *terminal.Printer, e audit.Entry) terminal.Row {
		return terminal.Row{e.Seq, localTime(e.At), e.Action, e.Actor + " " + e.Summary + " " + e.Subject}
	}))
}

func (a *app) auditExport() *cobra.Command {
	cmd := command("export", "Write the whole chain to standard output, as JSON Lines", "sinaris audit export > audit.jsonl")
	return a.acts(cmd, func(ctx context.Context, _ []string) error {
		for cursor := new(""); cursor != nil; {
			page, err := callHub[domain.List[audit.Entry]](ctx, a, client.Get("/api/audit/export", domain.Page{Limit: domain.MaxPageSize, Cursor: *cursor}))
			for i := 0; i < len(page.Items) && err == nil; i++ {
				err = a.writeJSON(page.Items[i])
			}
			if cursor = page.NextCursor; err != nil {
				return err
			}
		}
		return nil
	})
}

func (a *app) auditVerify() *cobra.Command {
	var request audit.VerifyRequest
	cmd := command("verify", `Check that no entry has been edited, removed or moved

Keep the head that it prints. Given that later, it also finds a chain that has been cut short or made anew.`,
		"sinaris audit verify\nsinaris audit verify --head \"$(cat audit.head)\"")
	cmd.Flags().StringVar(&request.Head, "head", "", "the `SEQ:HASH` that an earlier run printed")
	return runs(a, cmd, func(ctx context.Context, _ []string) (audit.Verified, error) {
		if cmd.Flags().Changed("head") && request.Head == "" {
			return audit.Verified{}, usage(cmd, "--head is empty")
		}
		return callHub[audit.Verified](ctx, a, client.Get("/api/audit/verify", request))
	}, func(p *terminal.Printer, verified audit.Verified) {
		p.Line("%s Its head is:", p.In(terminal.Good, "The audit log is whole."))
		p.Line("%s", verified.Head)
	})
}
