package pages

import (
	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain/team"
	"github.com/sinaris/sinaris/web/layout"
	"github.com/sinaris/sinaris/web/settingspage"
	"github.com/sinaris/sinaris/web/urls"
)

func (p *Pages) mountUsers(r chi.Router) {
	back := func(*visit) string { return urls.UsersPath }
	r.Get(urls.UsersPath, p.show(p.users))
	r.Post(urls.UsersPath, p.form(p.users, back, p.createUser))
	r.Post(urls.UsersPath+"/{id}", p.form(p.users, back, p.setUser))
	r.Post(urls.UsersPath+"/{id}/invite", p.show(p.invite))
}

func (p *Pages) users(v *visit, frame layout.Frame) (templ.Component, error) {
	users, err := p.services.Team.Users(v.Context(), v.actor, v.listPage())
	draft := settingspage.UserDraft{Email: v.PostFormValue("email"), Name: v.PostFormValue("name")}
	return settingspage.Users(frame, users, draft), err
}

func (p *Pages) createUser(v *visit) error {
	request := team.UserRequest{Email: v.PostFormValue("email"), Name: v.PostFormValue("name"), Service: v.PostForm.Has("service")}
	_, err := p.services.Team.CreateUser(v.Context(), v.actor, request)
	return err
}

func (p *Pages) setUser(v *visit) error {
	_, err := p.services.Team.SetUser(v.Context(), v.actor, v.pathID(), team.UserChange{Admin: v.postedSwitch("admin"), Disabled: v.postedSwitch("disabled")})
	return err
}

// invite answers with the link itself, which cannot be shown again.
func (p *Pages) invite(v *visit, frame layout.Frame) (templ.Component, error) {
	path, err := p.services.Access.Invite(v.Context(), v.actor, v.pathID())
	frame.URL, frame.IsStill = urls.TokensPath, true
	return settingspage.Invitation(frame, p.public.JoinPath(path).String()), err
}
