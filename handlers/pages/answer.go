package pages

import (
	"bytes"
	"net/http"

	"github.com/a-h/templ"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/handlers/wire"
	"github.com/sinaris/sinaris/web/signinpage"
)

func (v *visit) render(page templ.Component) error {
	return render(v.w, v.Request, v.status, page)
}

func (v *visit) redirect(url string) error {
	http.Redirect(v.w, v.Request, url, http.StatusSeeOther) //nolint:gosec // Callers pass the path of one of our own routes.
	return nil
}

// render sends a page whole or not at all, so that a failure can still be answered with its own.
func render(w http.ResponseWriter, r *http.Request, status int, page templ.Component) error {
	var html bytes.Buffer
	if err := page.Render(r.Context(), &html); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // The browser has gone; there is no one to tell.
	return nil
}

// refusal returns what to tell the person about err, and gives the page that will be rendered its status.
func (p *Pages) refusal(v *visit, err error) *domain.Error {
	failure := wire.Fail(v.Context(), p.log, err)
	v.status = failure.GetStatus()
	return failure.Refusal
}

func (p *Pages) refuse(w http.ResponseWriter, r *http.Request, err error) {
	failure := wire.Fail(r.Context(), p.log, err)
	if render(w, r, failure.GetStatus(), signinpage.Refused(p.signInView(r, failure.Refusal))) != nil {
		failure.Write(w)
	}
}

// NotFound answers a path that is no page.
func (p *Pages) NotFound(w http.ResponseWriter, r *http.Request) {
	p.refuse(w, r, domain.Errorf(domain.NotFound, "there is no such page"))
}
