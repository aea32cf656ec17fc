package pages

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/billing"
	"github.com/sinaris/sinaris/web"
)

func (p *Pages) mountBilling(r chi.Router, root string) {
	hubs := func(*visit) string { return web.BillingPath }
	r.Get(root+web.BillingPath, p.page(p.framed(p.billing)))
	r.Post(root+web.BillingPath, p.backTo(p.billing, func(v *visit) string { return v.links.Billing() }, p.requestPayment))
	r.Get(web.BillingPath, p.page(p.framed(p.hubBilling)))
	r.Post(web.BillingPath, p.backTo(p.hubBilling, hubs, p.setTerms))
	r.Post(web.BillingPath+"/{id}/{act:confirm|decline}", p.backTo(p.hubBilling, hubs, p.settlePayment))
}

func (p *Pages) billing(v *visit, frame web.Frame) (templ.Component, error) {
	var payments domain.List[billing.Payment]
	result, err := p.services.Billing.Show(v.Context(), v.actor)
	if err == nil && v.actor.Require(domain.Pay) == nil {
		payments, err = p.services.Billing.Payments(v.Context(), v.actor, v.listPage())
	}
	return web.BillingPage(frame, result.Billing, payments), err
}

func (p *Pages) requestPayment(v *visit) error {
	months, _ := strconv.ParseInt(v.PostFormValue("months"), 10, 32) // Any other text is the default.
	request := billing.PaymentRequest{Tier: v.PostFormValue("tier"), Months: int32(months)}
	_, err := p.services.Billing.Request(v.Context(), v.actor, request)
	return err
}

func (p *Pages) hubBilling(v *visit, frame web.Frame) (templ.Component, error) {
	result, err := p.services.Billing.Terms(v.Context(), v.actor)
	if err != nil {
		return nil, err
	}
	file, err := result.File()
	if err != nil {
		return nil, err
	}
	payments, err := p.services.Billing.Payments(v.Context(), v.actor, v.listPage())
	return web.HubBillingPage(frame, result.Enabled, cmp.Or(v.PostFormValue("terms"), file), payments), err
}

func (p *Pages) setTerms(v *visit) error {
	if v.PostFormValue("act") == "disable" {
		_, err := p.services.Billing.Disable(v.Context(), v.actor)
		return err
	}
	terms, err := billing.ReadTerms(strings.NewReader(v.PostFormValue("terms")))
	if err == nil {
		_, err = p.services.Billing.Enable(v.Context(), v.actor, terms)
	}
	return err
}

func (p *Pages) settlePayment(v *visit) error {
	settle := p.services.Billing.Confirm
	if chi.URLParam(v.Request, "act") == "decline" {
		settle = p.services.Billing.Decline
	}
	_, err := settle(v.Context(), v.actor, v.reference())
	return err
}
