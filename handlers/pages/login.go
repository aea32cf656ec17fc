package pages

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
)

func (p *Pages) signIn(w http.ResponseWriter, r *http.Request) {
	user, err := p.services.Access.RedeemLoginLink(r.Context(), chi.URLParam(r, "secret"))
	if err == nil {
		err = p.gate.SignIn(w, r, user)
	} else if _, notSignedIn := p.gate.ByCookie(r); notSignedIn == nil && domain.CodeOf(err) == domain.Unauthenticated {
		err = nil // A browser that is signed in already has no use for the link.
	}
	if err != nil {
		p.refuse(w, r, err)
		return
	}
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func (p *Pages) signOut(w http.ResponseWriter, r *http.Request) {
	if err := p.gate.SignOut(w, r); err != nil {
		p.refuse(w, r, err)
		return
	}
	http.Redirect(w, r, "/", http.StatusSeeOther)
}
