package pages

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/web"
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
	if code := r.URL.Query().Get("code"); code != "" {
		return v.redirect(access.DevicePath + "?code=" + url.QueryEscape(code))
	}
	return v.redirect("/")
}

// loginFor is where a request's sender can sign in. A CLI's code is carried through that.
func loginFor(r *http.Request) string {
	if r.URL.Path == access.DevicePath {
		return web.LoginPath + "?code=" + url.QueryEscape(r.URL.Query().Get("code"))
	}
	return web.LoginPath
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
		return web.LoginPage(p.static.root, r.PostForm.Get("email"), refusal)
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
			return web.JoinPage(p.static.root, typed(), invited.Email != "", refusal)
		})
	}
	if err != nil {
		p.refuse(w, r, err)
	}
}
