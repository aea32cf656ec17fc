package workspace

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/store"
)

// shownCheckouts is how many of a workspace's checkouts are kept for each user, and shown in all.
const shownCheckouts = 10

// AssetStatus is how a checkout's skills, hooks and MCP entries stand.
type AssetStatus string

// The statuses. Assets are unsupported if a newer version installed them.
const (
	Current          AssetStatus = "current"
	Missing          AssetStatus = "missing"
	Modified         AssetStatus = "modified"
	Unsupported      AssetStatus = "unsupported"
	UpgradeAvailable AssetStatus = "upgrade_available"
)

// Advice says what mends a status, or "" if there is nothing to mend.
func (s AssetStatus) Advice() string {
	return map[AssetStatus]string{
		Missing:          "run `sinaris init`, with --host if it finds none",
		Modified:         "keep your edits, or undo them with `sinaris init --force`",
		Unsupported:      "upgrade sinaris, or put this version's in their place with `sinaris init --force`",
		UpgradeAvailable: "run `sinaris init`, which keeps your edits",
	}[s]
}

// Assets is what a client has found in a checkout.
type Assets struct {
	Status  AssetStatus  `json:"assets" enum:"current,missing,modified,unsupported,upgrade_available"`
	Version string       `json:"version" doc:"That of the sinaris that installed them, with no build metadata."`
	Hosts   []agent.Host `json:"hosts" nullable:"false"`
}

// CheckoutReport says how one checkout stands.
type CheckoutReport struct {
	Machine string `json:"machine"`
	Root    string `json:"root"`
	Assets
}

// Checkout is a working tree of a workspace, as it was last reported.
type Checkout struct {
	CheckoutReport
	ReportedAt time.Time `json:"reported_at"`
}

// ReportCheckout records how a checkout stands, and returns the workspace as seen from it.
func (s *Service) ReportCheckout(ctx context.Context, actor domain.Actor, report CheckoutReport) (Result, error) {
	if err := actor.Require(domain.Read); err != nil {
		return Result{}, err
	}
	if err := report.check(); err != nil {
		return Result{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) {
		err := tx.CheckoutSave(ctx, query.CheckoutSaveParams{
			WorkspaceID: actor.Workspace.ID, UserID: actor.UserID, Machine: report.Machine, Root: report.Root, Now: tx.Now,
			Status: string(report.Status), Version: report.Version, Hosts: domain.Map(report.Hosts, func(host agent.Host) string { return string(host) }),
		})
		if err != nil {
			return Result{}, err
		}
		if err := tx.CheckoutPrune(ctx, actor.Workspace.ID, actor.UserID, shownCheckouts); err != nil {
			return Result{}, err
		}
		result, err := resultOf(ctx, tx, actor.Workspace)
		result.Workspace.Assets = report.Status
		return result, err
	})
}

func (r CheckoutReport) check() error {
	isUnknown := func(host agent.Host) bool { return !slices.Contains(agent.Hosts(), host) }
	if (r.Status != Current && r.Status.Advice() == "") || len(r.Hosts) > len(agent.Hosts()) || slices.ContainsFunc(r.Hosts, isUnknown) {
		return domain.Errorf(domain.Invalid, "the report has a status or a host that this Hub does not know").Next("upgrade the Hub")
	}
	return domain.FirstProblem(
		domain.CheckText("machine", r.Machine, domain.MaxNameLength), domain.RequireText("root", r.Root, domain.MaxTitleLength),
		domain.CheckText("version", r.Version, domain.MaxNameLength),
	)
}

func resultOf(ctx context.Context, tx *store.Tx, w *domain.Workspace) (Result, error) {
	described, err := withCheckouts(ctx, tx, []Workspace{describe(w)})
	return Result{described[0]}, err
}

func withCheckouts(ctx context.Context, tx *store.Tx, workspaces []Workspace) ([]Workspace, error) {
	rows, err := tx.CheckoutListNewest(ctx, domain.Map(workspaces, func(w Workspace) uuid.UUID { return w.ID }))
	for _, row := range rows {
		w := &workspaces[slices.IndexFunc(workspaces, func(w Workspace) bool { return w.ID == row.WorkspaceID })]
		if len(w.Checkouts) < shownCheckouts {
			assets := Assets{AssetStatus(row.Status), row.Version, domain.Map(row.Hosts, func(host string) agent.Host { return agent.Host(host) })}
			w.Checkouts = append(w.Checkouts, Checkout{CheckoutReport{row.Machine, row.Root, assets}, row.ReportedAt})
			w.Assets = w.Checkouts[0].Status
		}
	}
	return workspaces, err
}
