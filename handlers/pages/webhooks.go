package pages

import (
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain/webhook"
	"github.com/sinaris/sinaris/web/layout"
	"github.com/sinaris/sinaris/web/settingspage"
)

// deliveriesRefresh stands in for the feed, of which a delivery is no event.
const deliveriesRefresh = 2 * time.Second

func (p *Pages) mountWebhooks(r chi.Router) {
	back := func(v *visit) string { return v.links.Webhook(v.pathID()) }
	r.Get(workspaceRoute+"/webhooks", p.show(p.webhooks))
	r.Post(workspaceRoute+"/webhooks", p.show(p.addWebhook))
	r.Get(workspaceRoute+"/webhooks/{id}", p.show(p.webhooks))
	r.Post(workspaceRoute+"/webhooks/{id}/{act:test|retry|remove}", p.form(p.webhooks, back, p.changeWebhook))
}

func (p *Pages) webhooks(v *visit, frame layout.Frame) (_ templ.Component, err error) {
	view := settingspage.WebhooksView{Open: v.pathID()}
	if view.Open != "" {
		frame.RefreshIn = deliveriesRefresh
		if view.Deliveries, err = p.services.Webhooks.Deliveries(v.Context(), v.actor, view.Open, v.listPage()); err != nil {
			return nil, err
		}
	}
	return p.listWebhooks(v, frame, view)
}

// addWebhook answers with the secret, so its page holds still.
func (p *Pages) addWebhook(v *visit, frame layout.Frame) (templ.Component, error) {
	result, err := p.services.Webhooks.Create(v.Context(), v.actor, webhook.CreateRequest{
		URL: v.PostFormValue("url"), Format: webhook.Format(v.PostFormValue("format")),
		Types: strings.Fields(strings.ReplaceAll(v.PostFormValue("types"), ",", " ")),
	})
	frame.IsStill = true
	if err != nil {
		frame.Notice = p.refusal(v, err)
		draft := settingspage.WebhookDraft{URL: v.PostFormValue("url"), Types: v.PostFormValue("types"), Format: v.PostFormValue("format")}
		return p.listWebhooks(v, frame, settingspage.WebhooksView{Draft: draft})
	}
	return p.listWebhooks(v, frame, settingspage.WebhooksView{Secret: result.Secret})
}

func (p *Pages) listWebhooks(v *visit, frame layout.Frame, view settingspage.WebhooksView) (templ.Component, error) {
	list, err := p.services.Webhooks.List(v.Context(), v.actor)
	view.Webhooks = list.Items
	return settingspage.Webhooks(frame, view), err
}

func (p *Pages) changeWebhook(v *visit) error {
	change := p.services.Webhooks.Test
	switch chi.URLParam(v.Request, "act") {
	case "retry":
		change = p.services.Webhooks.Retry
	case "remove":
		change, v.url = p.services.Webhooks.Remove, v.links.Webhooks()
	}
	_, err := change(v.Context(), v.actor, v.pathID())
	return err
}
