package pages

import (
	"cmp"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/team"
	"github.com/sinaris/sinaris/web/layout"
	"github.com/sinaris/sinaris/web/settingspage"
)

func (p *Pages) mountMembers(r chi.Router) {
	const members = workspaceRoute + "/members"
	back := func(v *visit) string { return v.links.Members() }
	r.Get(members, p.show(p.members))
	r.Post(members, p.form(p.members, back, p.addMember))
	r.Post(members+"/{id}", p.form(p.members, back, p.addMember))
	r.Post(members+"/{id}/remove", p.form(p.members, back, p.removeMember))
}

func (p *Pages) members(v *visit, frame layout.Frame) (templ.Component, error) {
	members, err := p.services.Team.Members(v.Context(), v.actor, v.listPage())
	return settingspage.Members(frame, members, v.PostFormValue("email")), err
}

func (p *Pages) addMember(v *visit) error {
	request := team.MemberRequest{Email: cmp.Or(v.pathID(), v.PostFormValue("email")), Role: domain.Role(v.PostFormValue("role"))}
	_, err := p.services.Team.AddMember(v.Context(), v.actor, request)
	return err
}

func (p *Pages) removeMember(v *visit) error {
	result, err := p.services.Team.RemoveMember(v.Context(), v.actor, v.pathID())
	if err == nil && result.Member.User.ID == v.actor.UserID {
		v.url = "/workspaces"
	}
	return err
}
