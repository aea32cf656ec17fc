package pages

import (
	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/web/layout"
	"github.com/sinaris/sinaris/web/settingspage"
	"github.com/sinaris/sinaris/web/urls"
)

func (p *Pages) mountAudit(r chi.Router) {
	r.Get(workspaceRoute+urls.AuditPath, p.show(p.audit))
	r.Get(urls.AuditPath, p.show(p.audit))
}

func (p *Pages) audit(v *visit, frame layout.Frame) (templ.Component, error) {
	var verified *audit.Verified
	if v.FormValue("verify") != "" {
		frame.IsStill = true
		if result, err := p.services.Audit.Verify(v.Context(), v.actor, audit.VerifyRequest{}); err != nil {
			frame.Notice = p.refusal(v, err)
		} else {
			verified = &result
		}
	}
	entries, err := p.services.Audit.List(v.Context(), v.actor, audit.ListRequest{Page: v.listPage()})
	return settingspage.Audit(frame, v.URL.Path, entries, verified), err
}
