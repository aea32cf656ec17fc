package pages

import (
	"time"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/web"
)

// workspacesRefresh stands in for a socket: a feed belongs to one workspace, and this page shows many.
const workspacesRefresh = 3 * time.Second

// home takes someone with a single workspace straight to it.
func (p *Pages) home(v *visit) error {
	workspaces, err := p.services.Workspaces.List(v.Context(), v.actor, domain.Page{Limit: 2})
	if err != nil {
		return err
	}
	if len(workspaces.Items) == 1 {
		return v.redirect(web.Links{Workspace: workspaces.Items[0].ID}.Board())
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
	rows := make([]web.WorkspaceRow, len(workspaces.Items))
	for i, workspace := range workspaces.Items {
		member, err := p.services.Workspaces.Enter(v.Context(), v.actor, workspace.ID.String())
		if err != nil {
			return err
		}
		counts, err := p.services.Listing.Count(v.Context(), member)
		if err != nil {
			return err
		}
		rows[i] = web.WorkspaceRow{Workspace: workspace, Counts: counts}
	}
	return v.render(web.WorkspacesPage(frame, rows, workspaces.NextCursor))
}
