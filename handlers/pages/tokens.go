package pages

import (
	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"
	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/web/layout"
	"github.com/sinaris/sinaris/web/settingspage"
	"github.com/sinaris/sinaris/web/urls"
)

func (p *Pages) mountTokens(r chi.Router) {
	back := func(v *visit) string { return urls.Tokens(v.FormValue("user")) }
	r.Get(urls.TokensPath, p.show(p.tokens))
	r.Post(urls.TokensPath, p.show(p.tokens))
	r.Post(urls.TokensPath+"/{id}/revoke", p.form(p.tokens, back, p.revokeToken))
}

// tokens also makes one, since its secret can be shown only in the answer to that form.
func (p *Pages) tokens(v *visit, frame layout.Frame) (_ templ.Component, err error) {
	view := settingspage.TokensView{User: v.FormValue("user")}
	frame.IsStill = true
	if v.PostForm.Has("name") {
		request := access.TokenRequest{
			Name: v.PostFormValue("name"), Agent: v.PostFormValue("kind") != string(access.PersonalToken), Days: int(v.number("days")), User: view.User,
		}
		if scope := v.PostFormValue("workspace"); scope != "" {
			id, _ := uuid.Parse(scope) // Any other text is the id of none.
			request.Workspace = &id
		}
		token, err := p.services.Access.CreateToken(v.Context(), v.actor, request)
		if err != nil {
			frame.Notice = p.refusal(v, err)
			view.Draft = settingspage.TokenDraft{Name: request.Name, Kind: v.PostFormValue("kind"), Workspace: v.PostFormValue("workspace")}
		} else {
			view.Secret = token.Secret
		}
	}
	view.List, err = p.services.Access.ListTokens(v.Context(), v.actor, access.TokensRequest{Page: v.listPage(), User: view.User})
	return settingspage.Tokens(frame, view), err
}

func (p *Pages) revokeToken(v *visit) error {
	_, err := p.services.Access.RevokeToken(v.Context(), v.actor, v.pathID())
	return err
}
