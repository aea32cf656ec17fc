// Package billingcmd is the commands on tiers and payments.
package billingcmd

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/billing"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Billing returns `sinaris billing`.
func Billing(a *app.App) *cobra.Command {
	confirm := app.Command(
		"confirm REFERENCE",
		"Say that a payment has come, which starts its tier\n\nOnly a Hub admin may, and once.",
		"sinaris billing confirm SX-4KQ2M7ZP3WXA",
	)
	decline := app.Command("decline REFERENCE", "Close a request that will not be paid\n\nOnly a Hub admin may.", "sinaris billing decline SX-4KQ2M7ZP3WXA")
	return app.Group("billing", "See a workspace's tier and pay for one, on a Hub that charges", "sinaris billing show\nsinaris billing request team --months 12",
		billingShow(a), billingRequest(a), billingPayments(a), settlingPayment(a, confirm, ops.BillingConfirm),
		settlingPayment(a, decline, ops.BillingDecline),
		billingTerms(a), billingEnable(a), billingDisable(a))
}

func billingShow(a *app.App) *cobra.Command {
	cmd := app.Command("show", "Show this workspace's tier, what it uses, and the other tiers", "sinaris billing show")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (billing.AccountResult, error) {
		return ops.BillingShow.Call(ctx, a.Hub)
	}, func(p *terminal.Printer, result billing.AccountResult) {
		account := result.Billing
		if !account.Enabled {
			p.Line("This Hub charges nothing, and limits nothing.")
			return
		}
		rows := []terminal.Row{render.Field(p, "tier", p.In(terminal.Strong, account.Tier))}
		if account.PaidUntil != nil {
			rows = append(rows, render.Field(p, "paid until", render.Time(*account.PaidUntil)))
		}
		p.Table(nil, append(rows, domain.Map(account.Usage, func(u billing.Usage) terminal.Row { return render.Field(p, u.Resource.Words(), u) })...))
		showTiers(p, account.Tiers, account.Currency)
	})
}

func showTiers(p *terminal.Printer, tiers []billing.Tier, currency string) {
	render.Section(p, "Tiers, by the month", tiers, func(_ *terminal.Printer, tier billing.Tier) terminal.Row {
		return terminal.Row{tier.Key, billing.Money(tier.Price, currency), tier.Bounds()}
	})
}

func billingRequest(a *app.App) *cobra.Command {
	var request billing.PaymentRequest
	cmd := app.Command(
		"request TIER",
		"Get the amount, the operator's payment details and a reference to quote\n\nOnly an admin of the workspace may. No money moves.",
		"sinaris billing request team --months 12",
	)
	cmd.Flags().Int32Var(&request.Months, "months", 1, "how many to pay for")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (billing.PaymentResult, error) {
		request.Tier = args[0]
		return ops.BillingRequest.Call(ctx, a.Hub, request)
	}, func(p *terminal.Printer, result billing.PaymentResult) {
		payment := result.Payment
		p.Line("Pay %s for %s, and quote %s.", payment.Price(), payment.Buys(), p.In(terminal.Strong, payment.Reference))
		p.Block("  ", payment.Instructions)
		p.Line("The tier starts when a Hub admin confirms that.")
	})
}

func billingPayments(a *app.App) *cobra.Command {
	var page domain.Page
	cmd := app.Command("payments", "List this workspace's payments, newest first", "sinaris billing payments\nsinaris billing payments --all")
	all := cmd.Flags().Bool("all", false, "those of every workspace; only a Hub admin may")
	app.PageFlags(cmd, &page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[billing.Payment], error) {
		if *all {
			return ops.BillingAllPayments.Call(ctx, a.Hub, page)
		}
		return ops.BillingPayments.Call(ctx, a.Hub, page)
	}, render.List("There are no payments.", []string{"REFERENCE", "STATUS", "AMOUNT", "FOR", "WORKSPACE"},
		func(_ *terminal.Printer, p billing.Payment) terminal.Row {
			return terminal.Row{p.Reference, p.Status, p.Price(), p.Buys(), p.WorkspaceName}
		}))
}

func settlingPayment(a *app.App, cmd *cobra.Command, settle ops.ByID[billing.PaymentResult]) *cobra.Command {
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (billing.PaymentResult, error) {
		return settle.Call(ctx, a.Hub, args[0])
	}, func(p *terminal.Printer, result billing.PaymentResult) {
		payment := result.Payment
		p.Line("%s is %s.", p.In(terminal.Strong, payment.Reference), payment.Status)
		if payment.EndsAt != nil {
			p.Line("%s has paid for %s until %s.", payment.WorkspaceName, payment.Tier, payment.EndsAt.Format(time.DateOnly))
		}
	})
}

func billingTerms(a *app.App) *cobra.Command {
	cmd := app.Command("terms", "Print what the Hub charges, as a file to edit\n\nAt first it prints four tiers to start from. Only a Hub admin may.",
		"sinaris billing terms > billing.toml")
	return a.RunsAndAnswers(cmd, func(ctx context.Context, _ []string) error {
		result, err := ops.BillingTerms.Call(ctx, a.Hub)
		if err != nil {
			return err
		}
		file, err := result.File()
		if err != nil {
			return err
		}
		return app.Answer(a, result, func(p *terminal.Printer, _ billing.TermsResult) { p.Block("", file) })
	})
}

func billingEnable(a *app.App) *cobra.Command {
	cmd := app.Command("enable FILE", "Turn billing on, or change its terms\n\nOnly a Hub admin may.", "sinaris billing enable billing.toml")
	cmd.ValidArgsFunction = nil
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (billing.TermsResult, error) {
		file, err := os.Open(args[0])
		if err != nil {
			return billing.TermsResult{}, domain.Errorf(domain.NotFound, "%s", err).Next("sinaris billing terms > billing.toml")
		}
		defer file.Close()
		terms, err := billing.ReadTerms(transform.NewReader(io.LimitReader(file, domain.MaxRequestBytes), unicode.BOMOverride(transform.Nop)))
		if err != nil {
			return billing.TermsResult{}, err
		}
		return ops.BillingEnable.Call(ctx, a.Hub, terms)
	}, func(p *terminal.Printer, result billing.TermsResult) {
		p.Line("Billing is on.")
		showTiers(p, result.Terms.Tiers, result.Terms.Currency)
	})
}

func billingDisable(a *app.App) *cobra.Command {
	cmd := app.Command("disable", "Turn billing off, which lifts every limit\n\nThe terms and the payments are kept. Only a Hub admin may.",
		"sinaris billing disable")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (billing.TermsResult, error) {
		return ops.BillingDisable.Call(ctx, a.Hub)
	}, func(p *terminal.Printer, _ billing.TermsResult) { p.Line("Billing is off.") })
}
