package ops

import "github.com/sinaris/sinaris/domain/transfer"

const jsonLines = "application/jsonl"

// The operations that move a whole workspace.
var (
	WorkspaceExport = Download{
		Spec:      Spec{ID: "workspace.export", Route: "GET /export", Summary: "Get the whole workspace, as JSON Lines"},
		MediaType: jsonLines,
	}
	TaskExport = Download{
		Spec:      Spec{ID: "task.export", Route: "GET /export/tasks.csv", Summary: "Get the tasks, as CSV"},
		MediaType: "text/csv",
	}
	WorkspaceImport = Upload[ImportQuery, transfer.ImportResult]{
		Spec:      Spec{ID: "workspace.import", Route: "POST /imports/sinaris", Summary: "Fill an empty workspace from an export"},
		MediaType: jsonLines,
	}
)

// ImportQuery is the options of [WorkspaceImport].
type ImportQuery struct {
	DryRun bool `query:"dry_run" doc:"Give the answer and store nothing."`
}
