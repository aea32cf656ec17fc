package cli

import (
	"context"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/billing"
)

func (a *app) billingCommand() *cobra.Command {
	confirm := command(
		"confirm REFERENCE",
		"Say that a payment has come, which starts its tier\n\nOnly a Hub admin may, and once.",
		"sinaris billing confirm SX-4KQ2M7ZP3WXA",
	)
	decline := command("decline REFERENCE", "Close a request that will not be paid\n\nOnly a Hub admin may.", "sinaris billing decline SX-4KQ2M7ZP3WXA")
	return group("billing", "See a workspace's tier and pay for one, on a Hub that charges", "sinaris billing show\nsinaris billing request team --months 12",
		a.billingShow(), a.billingRequest(), a.billingPayments(), a.settlingPayment(confirm, "/confirm"), a.settlingPayment(decline, "/decline"),
		a.billingTerms(), a.billingEnable(), a.billingDisable())
}

func (a *app) billingShow() *cobra.Command {
	cmd := command("show", "Show this workspace's tier, what it uses, and the other tiers", "sinaris billing show")
	return runs(a, cmd, func(ctx context.Context, _ []string) (billing.AccountResult, error) {
		return call[billing.AccountResult](ctx, a, client.Get("/billing", nil))
	}, func(p *terminal.Printer, result billing.AccountResult) {
		account := result.Billing
		if !account.Enabled {
			p.Line("This Hub charges nothing, and limits nothing.")
			return
		}
		rows := []terminal.Row{field(p, "tier", p.In(terminal.Strong, account.Tier))}
		if account.PaidUntil != nil {
			rows = append(rows, field(p, "paid until", localTime(*account.PaidUntil)))
		}
		p.Table(nil, append(rows, domain.Map(account.Usage, func(u billing.Usage) terminal.Row { return field(p, u.Resource.Words(), u) })...))
		showTiers(p, account.Tiers, account.Currency)
	})
}

func showTiers(p *terminal.Printer, tiers []billing.Tier, currency string) {
	showSection(p, "Tiers, by the month", tiers, func(_ *terminal.Printer, tier billing.Tier) terminal.Row {
		return terminal.Row{tier.Key, billing.Money(tier.Price, currency), tier.Bounds()}
	})
}

func (a *app) billingRequest() *cobra.Command {
	var request billing.PaymentRequest
	cmd := command(
		"request TIER",
		"Get the amount, the operator's payment details and a reference to quote\n\nOnly an admin of the workspace may. No money moves.",
		"sinaris billing request team --months 12",
	)
	cmd.Flags().Int32Var(&request.Months, "months", 1, "how many to pay for")
	return runs(a, cmd, func(ctx context.Context, args []string) (billing.PaymentResult, error) {
		request.Tier = args[0]
		return call[billing.PaymentResult](ctx, a, client.Post("/payments", request))
	}, func(p *terminal.Printer, result billing.PaymentResult) {
		payment := result.Payment
		p.Line("Pay %s for %s, and quote %s.", payment.Price(), payment.Buys(), p.In(terminal.Strong, payment.Reference))
		p.Block("  ", payment.Instructions)
		p.Line("The tier starts when a Hub admin confirms that.")
	})
}

func (a *app) billingPayments() *cobra.Command {
	var page domain.Page
	cmd := command("payments", "List this workspace's payments, newest first", "sinaris billing payments\nsinaris billing payments --all")
	all := cmd.Flags().Bool("all", false, "those of every workspace; only a Hub admin may")
	pageFlags(cmd, &page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[billing.Payment], error) {
		if *all {
			return callHub[domain.List[billing.Payment]](ctx, a, client.Get("/api/payments", page))
		}
		return call[domain.List[billing.Payment]](ctx, a, client.Get("/payments", page))
	}, showList("There are no payments.", []string{"REFERENCE", "STATUS", "AMOUNT", "FOR", "WORKSPACE"},
		func(_ *terminal.Printer, p billing.Payment) terminal.Row {
			return terminal.Row{p.Reference, p.Status, p.Price(), p.Buys(), p.WorkspaceName}
		}))
}

func (a *app) settlingPayment(cmd *cobra.Command, verdict string) *cobra.Command {
	return runs(a, cmd, func(ctx context.Context, args []string) (billing.PaymentResult, error) {
		return callHub[billing.PaymentResult](ctx, a, client.Post(under("/api/payments")(args)+verdict, nil))
	}, func(p *terminal.Printer, result billing.PaymentResult) {
		payment := result.Payment
		if p.Line("%s is %s.", p.In(terminal.Strong, payment.Reference), payment.Status); payment.EndsAt != nil {
			p.Line("%s has paid for %s until %s.", payment.WorkspaceName, payment.Tier, payment.EndsAt.Format(time.DateOnly))
		}
	})
}

func (a *app) billingTerms() *cobra.Command {
	cmd := command("terms", "Print what the Hub charges, as a file to edit\n\nAt first it prints four tiers to start from. Only a Hub admin may.",
		"sinaris billing terms > billing.toml")
	return a.acts(cmd, func(ctx context.Context, _ []string) error {
		result, err := callHub[billing.TermsResult](ctx, a, client.Get("/api/billing", nil))
		if err != nil {
			return err
		}
		file, err := result.File()
		if err != nil {
			return err
		}
		return answer(a, result, func(p *terminal.Printer, _ billing.TermsResult) { p.Block("", file) })
	})
}

func (a *app) billingEnable() *cobra.Command {
	cmd := command("enable FILE", "Turn billing on, or change its terms\n\nOnly a Hub admin may.", "sinaris billing enable billing.toml")
	cmd.ValidArgsFunction = nil
	return runs(a, cmd, func(ctx context.Context, args []string) (billing.TermsResult, error) {
		file, err := os.Open(args[0])
		if err != nil {
			return billing.TermsResult{}, domain.Errorf(domain.NotFound, "%s", err).Next("sinaris billing terms > billing.toml")
		}
		defer file.Close()
		terms, err := billing.ReadTerms(transform.NewReader(io.LimitReader(file, domain.MaxRequestBytes), unicode.BOMOverride(transform.Nop)))
		if err != nil {
			return billing.TermsResult{}, err
		}
		return callHub[billing.TermsResult](ctx, a, client.Request{Method: http.MethodPut, Path: "/api/billing", Body: terms})
	}, func(p *terminal.Printer, result billing.TermsResult) {
		p.Line("Billing is on.")
		showTiers(p, result.Terms.Tiers, result.Terms.Currency)
	})
}

func (a *app) billingDisable() *cobra.Command {
	cmd := command("disable", "Turn billing off, which lifts every limit\n\nThe terms and the payments are kept. Only a Hub admin may.", "sinaris billing disable")
	return runs(a, cmd, func(ctx context.Context, _ []string) (billing.TermsResult, error) {
		return callHub[billing.TermsResult](ctx, a, client.Request{Method: http.MethodDelete, Path: "/api/billing"})
	}, func(p *terminal.Printer, _ billing.TermsResult) { p.Line("Billing is off.") })
}
