package cli

import (
	"context"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/webhook"
)

func (a *app) webhookCommand() *cobra.Command {
	remove := command("remove WEBHOOK", "Remove a webhook, with all that it has still to be sent", "sinaris webhook remove W-1")
	test := command("test WEBHOOK", "Send a webhook one event", "sinaris webhook test W-1")
	retry := command("retry WEBHOOK", "Send again each delivery that has failed", "sinaris webhook retry W-1")
	return group("webhook", "Send this workspace's events to other services; only an admin may",
		"sinaris webhook add https://example.com/hooks/sinaris\nsinaris webhook log W-1",
		a.webhookAdd(), a.webhookList(), a.webhookLog(), a.onWebhook(remove, http.MethodDelete, "", "Removed"),
		a.onWebhook(test, http.MethodPost, "/test", "Queued a test for"), a.onWebhook(retry, http.MethodPost, "/retry", "Queued anything that had failed for"))
}

func (a *app) webhookAdd() *cobra.Command {
	var request webhook.CreateRequest
	cmd := command("add [URL]", "Send events to a URL, signed as Standard Webhooks\n\nIt prints the secret that signs them, once.",
		"sinaris webhook add https://example.com/hooks/sinaris\nsinaris webhook add \"$SLACK_URL\" --slack --type task.completed --type task.approved")
	isSlack := cmd.Flags().Bool("slack", false, "send a line of text, as Slack's incoming webhooks take it")
	repeatedFlag(cmd, "type", "", "send only events of this `TYPE`, such as task.completed or task; repeat it for more", func(types string) {
		request.Types = append(request.Types, strings.Split(types, ",")...)
	})
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, args []string) (webhook.Result, error) {
		if len(args) > 0 {
			request.URL = args[0]
		}
		if *isSlack {
			request.Format = webhook.Slack
		}
		if request.URL == "" {
			return webhook.Result{}, usage(cmd, "URL is missing")
		}
		return call[webhook.Result](ctx, a, client.Post("/webhooks", request))
	}, func(p *terminal.Printer, result webhook.Result) {
		w := result.Webhook
		p.Line("%s sends %s to %s. Its secret is not shown again:", p.In(terminal.Strong, w.ID), w.Events(), w.Target)
		p.Line("%s", result.Secret)
		showNext(p, "sinaris webhook test "+w.ID.String())
	})
}

func (a *app) webhookList() *cobra.Command {
	cmd := command("list", "List this workspace's webhooks", "sinaris webhook list")
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[webhook.Webhook], error) {
		return call[domain.List[webhook.Webhook]](ctx, a, client.Get("/webhooks", nil))
	}, showList("There are no webhooks. Add one with `sinaris webhook add URL`.", []string{"ID", "TARGET", "FORMAT", "EVENTS"},
		func(_ *terminal.Printer, w webhook.Webhook) terminal.Row {
			return terminal.Row{w.ID, w.Target, w.Format, w.Events()}
		}))
}

func (a *app) webhookLog() *cobra.Command {
	var page domain.Page
	cmd := command("log WEBHOOK", "List a webhook's deliveries of the last week, newest first", "sinaris webhook log W-1")
	pageFlags(cmd, &page)
	return runs(a, cmd, func(ctx context.Context, args []string) (domain.List[webhook.Delivery], error) {
		return call[domain.List[webhook.Delivery]](ctx, a, client.Get(under("/webhooks")(args)+"/deliveries", page))
	}, showList("It has been sent nothing yet. An event takes a second or two to show here.", []string{"SEQ", "TYPE", "STATUS", "TRIES", "OUTCOME"},
		func(_ *terminal.Printer, d webhook.Delivery) terminal.Row {
			return terminal.Row{d.Seq, d.Type, d.Status, d.Tries, d.Outcome}
		}))
}

func (a *app) onWebhook(cmd *cobra.Command, method, act, done string) *cobra.Command {
	return runs(a, cmd, func(ctx context.Context, args []string) (webhook.Result, error) {
		return call[webhook.Result](ctx, a, client.Request{Method: method, Path: under("/webhooks")(args) + act})
	}, func(p *terminal.Printer, result webhook.Result) {
		if p.Line("%s %s.", done, p.In(terminal.Strong, result.Webhook.ID)); method != http.MethodDelete {
			showNext(p, "sinaris webhook log "+result.Webhook.ID.String())
		}
	})
}
