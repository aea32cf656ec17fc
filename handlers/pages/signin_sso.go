package pages

import (
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/handlers/sso"
	"github.com/sinaris/sinaris/web/signinpage"
)

func (p *Pages) leaveForProvider(w http.ResponseWriter, r *http.Request) {
	errand := sso.Errand{Invitation: chi.URLParam(r, "secret"), Next: ownPage(r.URL.Query().Get("next"))}
	// Another site could otherwise tie its visitor's identity to an invitation of its choosing.
	if site := r.Header.Get("Sec-Fetch-Site"); errand.Invitation != "" && site != "" && site != "same-origin" {
		http.Redirect(w, r, access.JoinPath+url.PathEscape(errand.Invitation), http.StatusSeeOther)
	} else if err := p.sso.Begin(w, r, errand); err != nil {
		p.refuse(w, r, err)
	}
}

func (p *Pages) returnFromProvider(w http.ResponseWriter, r *http.Request) {
	v := &visit{Request: r, w: w}
	var signIn access.SignIn
	arrival, next, err := p.sso.Finish(w, r)
	if err == nil {
		signIn, err = p.services.Access.SignInWithIdentity(r.Context(), arrival)
	}
	if err != nil {
		view := p.signInView(r, p.refusal(v, err))
		view.Next = next
		err = v.render(signinpage.Login(view, ""))
	} else if err = p.gate.SignIn(w, r, signIn); err == nil {
		err = v.redirect(ownPage(next))
	}
	if err != nil {
		p.refuse(w, r, err)
	}
}
