// Package webhookcmd is the commands on webhooks.
package webhookcmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/webhook"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Webhook returns `sinaris webhook`.
func Webhook(a *app.App) *cobra.Command {
	remove := app.Command("remove WEBHOOK", "Remove a webhook, with all that it has still to be sent", "sinaris webhook remove W-1")
	test := app.Command("test WEBHOOK", "Send a webhook one event", "sinaris webhook test W-1")
	retry := app.Command("retry WEBHOOK", "Send again each delivery that has failed", "sinaris webhook retry W-1")
	return app.Group("webhook", "Send this workspace's events to other services; only an admin may",
		"sinaris webhook add https://example.com/hooks/sinaris\nsinaris webhook log W-1",
		webhookAdd(a), webhookList(a), webhookLog(a), onWebhook(a, remove, ops.WebhookRemove, showRemoved),
		onWebhook(a, test, ops.WebhookTest, showQueued("a test")), onWebhook(a, retry, ops.WebhookRetry, showQueued("anything that had failed")))
}

func webhookAdd(a *app.App) *cobra.Command {
	var request webhook.CreateRequest
	cmd := app.Command("add [URL]", "Send events to a URL, signed as Standard Webhooks\n\nIt prints the secret that signs them, once.",
		"sinaris webhook add https://example.com/hooks/sinaris\nsinaris webhook add \"$SLACK_URL\" --slack --type task.completed --type task.approved")
	isSlack := cmd.Flags().Bool("slack", false, "send a line of text, as Slack's incoming webhooks take it")
	app.RepeatedFlag(cmd, "type", "", "send only events of this `TYPE`, such as task.completed or task; repeat it for more", func(types string) {
		request.Types = append(request.Types, strings.Split(types, ",")...)
	})
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (webhook.Result, error) {
		if len(args) > 0 {
			request.URL = args[0]
		}
		if *isSlack {
			request.Format = webhook.Slack
		}
		if request.URL == "" {
			return webhook.Result{}, app.Usage(cmd, "URL is missing")
		}
		return ops.WebhookAdd.Call(ctx, a.Hub, request)
	}, func(p *terminal.Printer, result webhook.Result) {
		w := result.Webhook
		p.Line("%s sends %s to %s. Its secret is not shown again:", p.In(terminal.Strong, w.ID), w.Events(), w.Target)
		p.Line("%s", result.Secret)
		render.Next(p, "sinaris webhook test "+w.ID.String())
	})
}

func webhookList(a *app.App) *cobra.Command {
	cmd := app.Command("list", "List this workspace's webhooks", "sinaris webhook list")
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[webhook.Webhook], error) {
		return ops.WebhookList.Call(ctx, a.Hub)
	}, render.List("There are no webhooks. Add one with `sinaris webhook add URL`.", []string{"ID", "TARGET", "FORMAT", "EVENTS"},
		func(_ *terminal.Printer, w webhook.Webhook) terminal.Row {
			return terminal.Row{w.ID, w.Target, w.Format, w.Events()}
		}))
}

func webhookLog(a *app.App) *cobra.Command {
	var page domain.Page
	cmd := app.Command("log WEBHOOK", "List a webhook's deliveries of the last week, newest first", "sinaris webhook log W-1")
	app.PageFlags(cmd, &page)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (domain.List[webhook.Delivery], error) {
		return ops.WebhookLog.Call(ctx, a.Hub, args[0], page)
	}, render.List("It has been sent nothing yet. An event takes a second or two to show here.", []string{"SEQ", "TYPE", "STATUS", "TRIES", "OUTCOME"},
		func(_ *terminal.Printer, d webhook.Delivery) terminal.Row {
			return terminal.Row{d.Seq, d.Type, d.Status, d.Tries, d.Outcome}
		}))
}

func onWebhook(a *app.App, cmd *cobra.Command, op ops.ByID[webhook.Result], show func(*terminal.Printer, webhook.Result)) *cobra.Command {
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (webhook.Result, error) {
		return op.Call(ctx, a.Hub, args[0])
	}, show)
}

func showRemoved(p *terminal.Printer, result webhook.Result) {
	p.Line("Removed %s.", p.In(terminal.Strong, result.Webhook.ID))
}

func showQueued(what string) func(*terminal.Printer, webhook.Result) {
	return func(p *terminal.Printer, result webhook.Result) {
		p.Line("Queued %s for %s.", what, p.In(terminal.Strong, result.Webhook.ID))
		render.Next(p, "sinaris webhook log "+result.Webhook.ID.String())
	}
}
