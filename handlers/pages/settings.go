package pages

import (
	"cmp"
	"context"
	"net/http"
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"
	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/domain/team"
	"github.com/sinaris/sinaris/domain/transfer"
	"github.com/sinaris/sinaris/domain/workspace"
	"github.com/sinaris/sinaris/handlers/wire"
	"github.com/sinaris/sinaris/web"
)

type composer = func(*visit, web.Frame) (templ.Component, error)

func (p *Pages) mountSettings(r chi.Router, root string) {
	settings := func(v *visit) string { return v.links.Settings() }
	members := func(v *visit) string { return v.links.Members() }
	users := func(*visit) string { return web.UsersPath }
	r.Get(root+"/settings", p.page(p.framed(p.settings)))
	r.Post(root+"/settings", p.backTo(p.settings, settings, p.saveSettings))
	r.Post(root+"/settings/{act:archive|unarchive|delete}", p.backTo(p.settings, settings, p.retire))
	r.Get(root+"/settings/export", p.page(downloading(p.services.Transfers.Export)))
	r.Get(root+"/settings/tasks.csv", p.page(downloading(p.services.Transfers.ExportTasks)))
	r.Get(root+"/members", p.page(p.framed(p.members)))
	r.Post(root+"/members", p.backTo(p.members, members, p.addMember))
	r.Post(root+"/members/{id}", p.backTo(p.members, members, p.addMember))
	r.Post(root+"/members/{id}/remove", p.backTo(p.members, members, p.removeMember))
	r.Get(root+web.AuditPath, p.page(p.framed(p.audit)))
	r.Get(web.AuditPath, p.page(p.framed(p.audit)))
	r.Get(web.UsersPath, p.page(p.framed(p.users)))
	r.Post(web.UsersPath, p.backTo(p.users, users, p.createUser))
	r.Post(web.UsersPath+"/{id}", p.backTo(p.users, users, p.setUser))
	r.Post(web.UsersPath+"/{id}/invite", p.page(p.framed(p.invite)))
	r.Get(web.TokensPath, p.page(p.framed(p.tokens)))
	r.Post(web.TokensPath, p.page(p.framed(p.tokens)))
	r.Post(web.TokensPath+"/{id}/revoke", p.backTo(p.tokens, func(v *visit) string { return web.TokensURL(v.FormValue("user")) }, p.revokeToken))
}

// backTo returns the handler of a form, which goes back to its page however it ends.
func (p *Pages) backTo(page composer, address func(*visit) string, act func(*visit) error) http.HandlerFunc {
	return p.page(func(v *visit) error {
		v.url = address(v)
		if err := act(v); err != nil {
			v.notice = p.refusal(v, err)
			return p.framed(page)(v)
		}
		return v.redirect(v.url)
	})
}

func (v *visit) listPage() domain.Page {
	return domain.Page{Limit: rowsOnPage, Cursor: v.FormValue("cursor")}
}

func (p *Pages) settings(v *visit, frame web.Frame) (templ.Component, error) {
	if v.PostForm.Has("name") {
		return web.SettingsPage(frame, v.PostForm), nil
	}
	result, err := p.services.Workspaces.Get(v.Context(), v.actor)
	return web.SettingsPage(frame, web.SettingsValues(result.Workspace)), err
}

// saveSettings sends only what was edited, so that someone else's change to another setting stands.
func (p *Pages) saveSettings(v *visit) (err error) {
	edited := func(key string) *string {
		if v.PostFormValue(key) == v.PostFormValue(web.WasPrefix+key) {
			return nil
		}
		return new(v.PostFormValue(key))
	}
	request := workspace.SetRequest{Name: edited("name"), Lease: edited("lease"), Review: (*domain.ReviewPolicy)(edited("review"))}
	for key, target := range map[string]**bool{"context_snapshots": &request.ContextSnapshots, "require_design": &request.RequireDesign} {
		if edited(key) != nil {
			*target = v.postedSwitch(key)
		}
	}
	for key, target := range map[string]**int32{"review_limit": &request.ReviewLimit, "attempt_limit": &request.AttemptLimit} {
		if text := edited(key); text != nil {
			number, err := strconv.ParseInt(*text, 10, 32)
			if *target = new(int32(number)); err != nil {
				return domain.Errorf(domain.Invalid, "%s is a whole number", key).Next("use 0 for no limit")
			}
		}
	}
	if request != (workspace.SetRequest{}) {
		_, err = p.services.Workspaces.Set(v.Context(), v.actor, request)
	}
	return err
}

func (p *Pages) retire(v *visit) (err error) {
	switch ctx, workspaces := v.Context(), p.services.Workspaces; chi.URLParam(v.Request, "act") {
	case "archive":
		_, err = workspaces.Archive(ctx, v.actor)
	case "unarchive":
		_, err = workspaces.Unarchive(ctx, v.actor)
	default:
		if _, err = workspaces.Delete(ctx, v.actor, workspace.DeleteRequest{Name: v.PostFormValue("confirm")}); err == nil {
			v.url = "/workspaces"
		}
	}
	return err
}

func (p *Pages) members(v *visit, frame web.Frame) (templ.Component, error) {
	members, err := p.services.Team.Members(v.Context(), v.actor, v.listPage())
	return web.MembersPage(frame, members, v.PostForm), err
}

func (p *Pages) addMember(v *visit) error {
	request := team.MemberRequest{Email: cmp.Or(v.reference(), v.PostFormValue("email")), Role: domain.Role(v.PostFormValue("role"))}
	_, err := p.services.Team.AddMember(v.Context(), v.actor, request)
	return err
}

func (p *Pages) removeMember(v *visit) error {
	result, err := p.services.Team.RemoveMember(v.Context(), v.actor, v.reference())
	if err == nil && result.Member.User.ID == v.actor.UserID {
		v.url = "/workspaces"
	}
	return err
}

func (p *Pages) users(v *visit, frame web.Frame) (templ.Component, error) {
	users, err := p.services.Team.Users(v.Context(), v.actor, v.listPage())
	return web.UsersPage(frame, users, v.PostForm), err
}

func (p *Pages) createUser(v *visit) error {
	request := team.UserRequest{Email: v.PostFormValue("email"), Name: v.PostFormValue("name"), Service: v.PostForm.Has("service")}
	_, err := p.services.Team.CreateUser(v.Context(), v.actor, request)
	return err
}

func (p *Pages) setUser(v *visit) error {
	_, err := p.services.Team.SetUser(v.Context(), v.actor, v.reference(), team.UserChange{Admin: v.postedSwitch("admin"), Disabled: v.postedSwitch("disabled")})
	return err
}

// invite answers with the link itself, which cannot be shown again.
func (p *Pages) invite(v *visit, frame web.Frame) (templ.Component, error) {
	path, err := p.services.Access.Invite(v.Context(), v.actor, v.reference())
	frame.URL, frame.IsStill = web.TokensPath, true
	return web.InvitationPage(frame, p.public.JoinPath(path).String()), err
}

// tokens also makes one, since its secret can be shown only in the answer to that form.
func (p *Pages) tokens(v *visit, frame web.Frame) (_ templ.Component, err error) {
	view := web.TokensView{User: v.FormValue("user")}
	if frame.IsStill = true; v.PostForm.Has("name") {
		request := access.TokenRequest{
			Name: v.PostFormValue("name"), Agent: v.PostFormValue("kind") != string(access.PersonalToken), Days: int(v.number("days")), User: view.User,
		}
		if scope := v.PostFormValue("workspace"); scope != "" {
			id, _ := uuid.Parse(scope) // Any other text is the id of none.
			request.Workspace = &id
		}
		token, err := p.services.Access.CreateToken(v.Context(), v.actor, request)
		if view.Secret = token.Secret; err != nil {
			view.Secret, view.Typed, frame.Notice = "", v.PostForm, p.refusal(v, err)
		}
	}
	view.List, err = p.services.Access.ListTokens(v.Context(), v.actor, access.TokensRequest{Page: v.listPage(), User: view.User})
	return web.TokensPage(frame, view), err
}

func (p *Pages) revokeToken(v *visit) error {
	_, err := p.services.Access.RevokeToken(v.Context(), v.actor, v.reference())
	return err
}

func (p *Pages) audit(v *visit, frame web.Frame) (templ.Component, error) {
	var verified *audit.Verified
	if frame.IsStill = v.FormValue("verify") != ""; frame.IsStill {
		if result, err := p.services.Audit.Verify(v.Context(), v.actor, audit.VerifyRequest{}); err != nil {
			frame.Notice = p.refusal(v, err)
		} else {
			verified = &result
		}
	}
	entries, err := p.services.Audit.List(v.Context(), v.actor, audit.ListRequest{Page: v.listPage()})
	return web.AuditPage(frame, v.URL.Path, entries, verified), err
}

func downloading(export func(context.Context, domain.Actor) (transfer.File, error)) func(*visit) error {
	return func(v *visit) error {
		file, err := export(v.Context(), v.actor)
		if err == nil {
			wire.SendFile(v.w, file)
		}
		return err
	}
}
