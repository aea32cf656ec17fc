package ops

import (
	"time"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/workspace"
)

// The operations on workspaces and their feed.
var (
	WorkspaceCreate = Body[workspace.CreateRequest, workspace.Result]{
		ID: "workspace.create", Route: "POST /api/workspaces", Summary: "Create a workspace",
	}
	WorkspaceList = Query[domain.Page, domain.List[workspace.Workspace]]{
		ID: "workspace.list", Route: "GET /api/workspaces", Summary: "List your workspaces",
	}
	WorkspaceShow = NoInput[workspace.Result]{
		ID: "workspace.show", Route: "GET", Summary: "Get the workspace",
	}
	WorkspaceSet = Body[workspace.SetRequest, workspace.Result]{
		ID: "workspace.set", Route: "PATCH", Summary: "Change its settings",
	}
	WorkspaceArchive = NoInput[workspace.Result]{
		ID: "workspace.archive", Route: "POST /archive", Summary: "Make it read-only",
	}
	WorkspaceUnarchive = NoInput[workspace.Result]{
		ID: "workspace.unarchive", Route: "POST /unarchive", Summary: "Let work in it go on",
	}
	WorkspaceDelete = Body[workspace.DeleteRequest, workspace.Result]{
		ID: "workspace.delete", Route: "POST /delete", Summary: "Delete an archived workspace, for good",
		Timeout: 30 * time.Minute,
	}
	WorkspaceCheckout = Body[workspace.CheckoutReport, workspace.Result]{
		ID: "workspace.checkout", Route: "POST /checkouts", Summary: "Report how a checkout's assets stand",
	}

	EventList = Query[feed.ListRequest, domain.List[feed.Event]]{
		ID: "event.list", Route: "GET /events", Summary: "Read the feed",
	}
)
