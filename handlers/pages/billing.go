package pages

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/billing"
	"github.com/sinaris/sinaris/web/layout"
	"github.com/sinaris/sinaris/web/settingspage"
	"github.com/sinaris/sinaris/web/urls"
)

func (p *Pages) mountBilling(r chi.Router) {
	toHubBilling := func(*visit) string { return urls.BillingPath }
	r.Get(workspaceRoute+urls.BillingPath, p.show(p.billing))
	r.Post(workspaceRoute+urls.BillingPath, p.form(p.billing, func(v *visit) string { return v.links.Billing() }, p.requestPayment))
	r.Get(urls.BillingPath, p.show(p.hubBilling))
	r.Post(urls.BillingPath, p.form(p.hubBilling, toHubBilling, p.setTerms))
	r.Post(urls.BillingPath+"/{id}/{act:confirm|decline}", p.form(p.hubBilling, toHubBilling, p.settlePayment))
}

func (p *Pages) billing(v *visit, frame layout.Frame) (templ.Component, error) {
	var payments domain.List[billing.Payment]
	result, err := p.services.Billing.Show(v.Context(), v.actor)
	if err == nil && v.actor.Require(domain.Pay) == nil {
		payments, err = p.services.Billing.Payments(v.Context(), v.actor, v.listPage())
	}
	return settingspage.Billing(frame, result.Billing, payments), err
}

func (p *Pages) requestPayment(v *visit) error {
	months, _ := strconv.ParseInt(v.PostFormValue("months"), 10, 32) // Any other text is the default.
	request := billing.PaymentRequest{Tier: v.PostFormValue("tier"), Months: int32(months)}
	_, err := p.services.Billing.Request(v.Context(), v.actor, request)
	return err
}

func (p *Pages) hubBilling(v *visit, frame layout.Frame) (templ.Component, error) {
	result, err := p.services.Billing.Terms(v.Context(), v.actor)
	if err != nil {
		return nil, err
	}
	file, err := result.File()
	if err != nil {
		return nil, err
	}
	payments, err := p.services.Billing.Payments(v.Context(), v.actor, v.listPage())
	return settingspage.HubBilling(frame, result.Enabled, cmp.Or(v.PostFormValue("terms"), file), payments), err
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
	_, err := settle(v.Context(), v.actor, v.pathID())
	return err
}
