package documents

import (
	"context"
	"fmt"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/planfiles"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Compare returns the checkout's documents, of some kinds, that differ from what is published.
func Compare(ctx context.Context, env work.Env, kinds ...document.Kind) ([]planfiles.Difference, error) {
	published, err := client.All(ctx, env.Hub, ops.PlanDocuments)
	if err != nil {
		return nil, err
	}
	return env.PlanFiles().Compare(ctx, published, kinds...)
}

// Describe says how a file differs, as the rest of a sentence that starts with its path.
func Describe(file planfiles.Difference) string {
	revision := fmt.Sprintf("revision %d of %s", file.Revision, file.ID)
	return map[planfiles.State]string{
		planfiles.Unpublished: "is not published",
		planfiles.Changed:     "has changed since " + revision,
		planfiles.Behind:      "was not made from " + revision + ": pull",
		planfiles.Renamed:     "is published under another name: publishing it would make a second copy",
		planfiles.Missing:     "is not in this checkout: pull " + revision,
		planfiles.Unreadable:  "cannot be read: `" + file.Kind.Command(file.Path) + "` says why",
	}[file.State]
}
