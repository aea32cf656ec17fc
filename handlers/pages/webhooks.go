package pages

import (
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain/webhook"
	"github.com/sinaris/sinaris/web"
)

// deliveriesRefresh stands in for the feed, of which a delivery is no event.
const deliveriesRefresh = 2 * time.Second

func (p *Pages) mountWebhooks(r chi.Router, root string) {
	r.Get(root+"/webhooks", p.page(p.framed(p.webhooks)))
	r.Post(root+"/webhooks", p.page(p.framed(p.addWebhook)))
	r.Get(root+"/webhooks/{id}", p.page(p.framed(p.webhooks)))
	r.Post(root+"/webhooks/{id}/{act:test|retry|remove}", p.backTo(p.webhooks, func(v *visit) string { return v.links.Webhook(v.reference()) }, p.changeWebhook))
}

func (p *Pages) webhooks(v *visit, frame web.Frame) (_ templ.Component, err error) {
	view := web.WebhooksView{Open: v.reference()}
	if view.Open != "" {
		frame.RefreshIn = deliveriesRefresh
		if view.Deliveries, err = p.services.Webhooks.Deliveries(v.Context(), v.actor, view.Open, v.listPage()); err != nil {
			return nil, err
		}
	}
	return p.listWebhooks(v, frame, view)
}

// addWebhook answers with the secret, so its page holds still.
func (p *Pages) addWebhook(v *visit, frame web.Frame) (templ.Component, error) {
	result, err := p.services.Webhooks.Create(v.Context(), v.actor, webhook.CreateRequest{
		URL: v.PostFormValue("url"), Format: webhook.Format(v.PostFormValue("format")),
		Types: strings.Fields(strings.ReplaceAll(v.PostFormValue("types"), ",", " ")),
	})
	view := web.WebhooksView{Secret: result.Secret}
	if frame.IsStill = true; err != nil {
		view, frame.Notice = web.WebhooksView{Typed: v.PostForm}, p.refusal(v, err)
	}
	return p.listWebhooks(v, frame, view)
}

func (p *Pages) listWebhooks(v *visit, frame web.Frame, view web.WebhooksView) (templ.Component, error) {
	list, err := p.services.Webhooks.List(v.Context(), v.actor)
	view.Webhooks = list.Items
	return web.WebhooksPage(frame, view), err
}

func (p *Pages) changeWebhook(v *visit) error {
	change := p.services.Webhooks.Test
	switch chi.URLParam(v.Request, "act") {
	case "retry":
		change = p.services.Webhooks.Retry
	case "remove":
		change, v.url = p.services.Webhooks.Remove, v.links.Webhooks()
	}
	_, err := change(v.Context(), v.actor, v.reference())
	return err
}
