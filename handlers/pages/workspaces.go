package pages

import (
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/web/urls"
	"github.com/sinaris/sinaris/web/workspacepage"
)

// workspacesRefresh stands in for a socket: a feed belongs to one workspace, and this page shows many.
const workspacesRefresh = 3 * time.Second

func (p *Pages) mountWorkspaces(r chi.Router) {
	r.Get("/", p.signedIn(p.home))
	r.Get("/workspaces", p.signedIn(p.workspaces))
	r.Get(workspaceRoute, p.signedIn(p.workspace))
	r.Get(workspaceRoute+"/", p.signedIn(p.workspace))
}

// home takes someone with a single workspace straight to it.
func (p *Pages) home(v *visit) error {
	workspaces, err := p.services.Workspaces.List(v.Context(), v.actor, domain.Page{Limit: 2})
	if err != nil {
		return err
	}
	if len(workspaces.Items) == 1 {
		return v.redirect(urls.Links{Workspace: workspaces.Items[0].ID}.Board())
	}
	return v.redirect("/workspaces")
}

func (*Pages) workspace(v *visit) error {
	return v.redirect(v.links.Board())
}

func (p *Pages) workspaces(v *visit) error {
	frame, err := p.frame(v)
	if err != nil {
		return err
	}
	frame.RefreshIn = workspacesRefresh
	workspaces, err := p.services.Workspaces.List(v.Context(), v.actor, domain.Page{Cursor: v.FormValue("cursor")})
	if err != nil {
		return err
	}
	rows := make([]workspacepage.Row, len(workspaces.Items))
	for i, workspace := range workspaces.Items {
		member, err := p.services.Workspaces.Enter(v.Context(), v.actor, workspace.ID.String())
		if err != nil {
			return err
		}
		counts, err := p.services.Listing.Count(v.Context(), member)
		if err != nil {
			return err
		}
		rows[i] = workspacepage.Row{Workspace: workspace, Counts: counts}
	}
	return v.render(workspacepage.Page(frame, rows, workspaces.NextCursor))
}
