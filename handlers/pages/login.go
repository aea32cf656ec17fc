package pages

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/sinaris/sinaris/handlers/sso"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/web"
)

func (p *Pages) mountSignIn(r chi.Router) {
	r.Get("/login/{secret}", p.signIn)
	r.Get(web.LoginPath, p.signInWithPassword)
	r.Post(web.LoginPath, p.signInWithPassword)
	r.Get(access.JoinPath+"{secret}", p.join)
	r.Post(access.JoinPath+"{secret}", p.join)
	r.Get(access.DevicePath, p.page(p.device))
	r.Post(access.DevicePath, p.page(p.device))
	r.Post("/logout", p.signOut)
	if p.sso != nil {
		r.Get(web.SSOPath, p.leaveForProvider)
		r.Get(access.JoinPath+"{secret}"+web.SSOPath, p.leaveForProvider)
		r.Get(sso.CallbackPath, p.returnFromProvider)
	}
}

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
	http.Redirect(w, r, ownPage(r.URL.Query().Get("next")), http.StatusSeeOther) //nolint:gosec // ownPage keeps only a path.
}

func (p *Pages) signOut(w http.ResponseWriter, r *http.Request) {
	if err := p.gate.SignOut(w, r); err != nil {
		p.refuse(w, r, err)
		return
	}
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

// door serves a form to someone who is not signed in. enter says who they are, and form is shown until it does.
func (p *Pages) door(w http.ResponseWriter, r *http.Request, enter func() (access.SignIn, error), form func(*domain.Error) templ.Component) error {
	v := &visit{Request: r, w: w, status: http.StatusOK}
	if r.Method != http.MethodPost {
		return v.render(form(nil))
	}
	if err := readForm(w, r); err != nil {
		return err
	}
	signIn, err := enter()
	if err != nil {
		return v.render(form(p.refusal(v, err)))
	}
	if err := p.gate.SignIn(w, r, signIn); err != nil {
		return err
	}
	return v.redirect(ownPage(r.URL.Query().Get("next")))
}

// doorTo describes the ways in, which lead on to the page that the request was after.
func (p *Pages) doorTo(r *http.Request, refusal *domain.Error) web.Door {
	door := web.Door{Static: p.static.root, IsHosted: p.isHosted, HasSSO: p.sso != nil, Refusal: refusal, Next: r.URL.Query().Get("next")}
	if r.Method == http.MethodGet && !IsDoor(r.URL.Path) {
		door.Next = r.URL.RequestURI()
	}
	return door
}

// IsDoor reports whether a path is one by which browsers sign in.
func IsDoor(route string) bool {
	return strings.HasPrefix(route, web.LoginPath) || strings.HasPrefix(route, access.JoinPath) || strings.HasPrefix(route, web.SSOPath)
}

// ownPage keeps a link from sending someone who has just signed in to another site.
func ownPage(next string) string {
	page, err := url.Parse(next)
	if err != nil {
		return "/"
	}
	return (&url.URL{Path: path.Join("/", page.Path), RawQuery: page.Query().Encode()}).String()
}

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
		door := p.doorTo(r, p.refusal(v, err))
		door.Next = next
		err = v.render(web.LoginPage(door, ""))
	} else if err = p.gate.SignIn(w, r, signIn); err == nil {
		err = v.redirect(ownPage(next))
	}
	if err != nil {
		p.refuse(w, r, err)
	}
}

func (p *Pages) device(v *visit) error {
	look, code := p.services.Access.DeviceMachine, v.URL.Query().Get("code")
	isConfirmed := v.Method == http.MethodPost
	if isConfirmed {
		look = p.services.Access.ConfirmDevice
	}
	machine, err := look(v.Context(), v.actor, code)
	if err != nil {
		return err
	}
	return v.render(web.DevicePage(p.static.root, v.actor.UserName, machine, code, isConfirmed))
}

func (p *Pages) signInWithPassword(w http.ResponseWriter, r *http.Request) {
	err := p.door(w, r, func() (access.SignIn, error) {
		return p.services.Access.SignInWithPassword(r.Context(), r.PostForm.Get("email"), r.PostForm.Get("password"))
	}, func(refusal *domain.Error) templ.Component {
		return web.LoginPage(p.doorTo(r, refusal), r.PostForm.Get("email"))
	})
	if err != nil {
		p.refuse(w, r, err)
	}
}

func (p *Pages) join(w http.ResponseWriter, r *http.Request) {
	secret := chi.URLParam(r, "secret")
	invited, err := p.services.Access.Invited(r.Context(), secret)
	typed := func() access.Joining {
		return access.Joining{
			Email: cmp.Or(invited.Email, r.PostForm.Get("email")), Name: cmp.Or(r.PostForm.Get("name"), invited.Name), Password: r.PostForm.Get("password"),
		}
	}
	if err == nil {
		err = p.door(w, r, func() (access.SignIn, error) {
			return p.services.Access.Join(r.Context(), secret, typed())
		}, func(refusal *domain.Error) templ.Component {
			return web.JoinPage(p.doorTo(r, refusal), r.URL.EscapedPath(), typed(), invited.Email != "")
		})
	}
	if err != nil {
		p.refuse(w, r, err)
	}
}
