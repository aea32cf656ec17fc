package pages

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/handlers/sso"
	"github.com/sinaris/sinaris/web/signinpage"
	"github.com/sinaris/sinaris/web/urls"
)

func (p *Pages) mountSignIn(r chi.Router) {
	r.Get("/login/{secret}", p.signInWithLink)
	r.Get(urls.LoginPath, p.signInWithPassword)
	r.Post(urls.LoginPath, p.signInWithPassword)
	r.Get(access.JoinPath+"{secret}", p.join)
	r.Post(access.JoinPath+"{secret}", p.join)
	r.Get(access.DevicePath, p.signedIn(p.device))
	r.Post(access.DevicePath, p.signedIn(p.device))
	r.Post("/logout", p.signOut)
	if p.sso != nil {
		r.Get(urls.SSOPath, p.leaveForProvider)
		r.Get(access.JoinPath+"{secret}"+urls.SSOPath, p.leaveForProvider)
		r.Get(sso.CallbackPath, p.returnFromProvider)
	}
}

func (p *Pages) signInWithLink(w http.ResponseWriter, r *http.Request) {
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

// serveSignInForm serves a form to someone who is not signed in. identify says who they are, and form is shown until it does.
func (p *Pages) serveSignInForm(
	w http.ResponseWriter, r *http.Request, identify func() (access.SignIn, error), form func(*domain.Error) templ.Component,
) error {
	v := &visit{Request: r, w: w, status: http.StatusOK}
	if r.Method != http.MethodPost {
		return v.render(form(nil))
	}
	if err := readForm(w, r); err != nil {
		return err
	}
	signIn, err := identify()
	if err != nil {
		return v.render(form(p.refusal(v, err)))
	}
	if err := p.gate.SignIn(w, r, signIn); err != nil {
		return err
	}
	return v.redirect(ownPage(r.URL.Query().Get("next")))
}

// signInView describes the ways in, which lead on to the page that the request was after.
func (p *Pages) signInView(r *http.Request, refusal *domain.Error) signinpage.View {
	view := signinpage.View{Static: p.static.root, IsHosted: p.isHosted, HasSSO: p.sso != nil, Refusal: refusal, Next: r.URL.Query().Get("next")}
	if r.Method == http.MethodGet && !IsSignInPath(r.URL.Path) {
		view.Next = r.URL.RequestURI()
	}
	return view
}

// IsSignInPath reports whether a path is one by which browsers sign in.
func IsSignInPath(route string) bool {
	return strings.HasPrefix(route, urls.LoginPath) || strings.HasPrefix(route, access.JoinPath) || strings.HasPrefix(route, urls.SSOPath)
}

// ownPage keeps a link from sending someone who has just signed in to another site.
func ownPage(next string) string {
	page, err := url.Parse(next)
	if err != nil {
		return "/"
	}
	return (&url.URL{Path: path.Join("/", page.Path), RawQuery: page.Query().Encode()}).String()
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
	return v.render(signinpage.Device(p.static.root, v.actor.UserName, machine, code, isConfirmed))
}

func (p *Pages) signInWithPassword(w http.ResponseWriter, r *http.Request) {
	err := p.serveSignInForm(w, r, func() (access.SignIn, error) {
		return p.services.Access.SignInWithPassword(r.Context(), r.PostForm.Get("email"), r.PostForm.Get("password"))
	}, func(refusal *domain.Error) templ.Component {
		return signinpage.Login(p.signInView(r, refusal), r.PostForm.Get("email"))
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
		err = p.serveSignInForm(w, r, func() (access.SignIn, error) {
			return p.services.Access.Join(r.Context(), secret, typed())
		}, func(refusal *domain.Error) templ.Component {
			return signinpage.Join(p.signInView(r, refusal), r.URL.EscapedPath(), typed(), invited.Email != "")
		})
	}
	if err != nil {
		p.refuse(w, r, err)
	}
}
