package evaluator

import (
	"context"
	"fmt"
	"time"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/store"
)

// Content is a checkout as its client found it.
type Content struct {
	Fingerprint string `json:"fingerprint" doc:"Any text that changes when the checkout's content does."`
	Commit      string `json:"commit,omitempty" doc:"The commit that was checked out."`
	Branch      string `json:"branch,omitempty"`
	Dirty       bool   `json:"dirty,omitempty" doc:"Whether the content differs from that commit."`
}

// Reported is the content that a journey or the gate was last run on.
type Reported struct {
	Content
	ReportedBy string    `json:"reported_by"`
	ReportedAt time.Time `json:"reported_at"`
}

// Where says what was checked out, in words that can follow "on".
func (c Content) Where() string {
	if c.Commit == "" {
		return "content that has no commit"
	}
	text := fmt.Sprintf("%.8s", c.Commit)
	if c.Branch != "" {
		text += " of " + c.Branch
	}
	if c.Dirty {
		text += ", with changes"
	}
	return text
}

func (c Content) check() error {
	return domain.FirstProblem(
		domain.RequireText("fingerprint", c.Fingerprint, domain.MaxTitleLength), proof.CheckCommit(c.Commit),
		domain.CheckText("branch", c.Branch, domain.MaxTitleLength),
	)
}

// report makes it the content that pages go by, and says whether that was another.
func (c Content) report(ctx context.Context, tx *store.Tx) (isNew bool, err error) {
	return tx.ContentReport(ctx, query.ContentReportParams{
		WorkspaceID: tx.Actor.Workspace.ID, Commit: c.Commit, Branch: c.Branch, IsDirty: c.Dirty, Fingerprint: c.Fingerprint, Author: tx.Actor.Name(), Now: tx.Now,
	})
}

// lastReported returns the zero value until there has been a report.
func lastReported(ctx context.Context, tx *store.Tx) (Reported, error) {
	row, err := tx.ContentGet(ctx, tx.Actor.Workspace.ID)
	if db.IsMissing(err) {
		return Reported{}, nil
	}
	return Reported{Content{row.Fingerprint, row.Commit, row.Branch, row.IsDirty}, row.Author, row.ReportedAt}, err
}
