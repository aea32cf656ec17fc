package importing

import (
	"context"
	"log/slog"
	"slices"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/graph"
)

// ImportRequest brings in another tool's backlog.
type ImportRequest struct {
	Format  string   `json:"format" doc:"The tool, such as beads. Importing again matches on it and external_id."`
	DryRun  bool     `json:"dry_run,omitempty" doc:"Give the answer and store nothing."`
	Records []Record `json:"records"`
}

// ImportCounts are numbers of tasks.
type ImportCounts struct {
	Created int `json:"created"`
	Updated int `json:"updated" doc:"Changed in the source, and not worked on here."`
	Skipped int `json:"skipped" doc:"Imported before, and left as they are."`
}

// ImportResult says what an import did, or would do.
type ImportResult struct {
	ImportCounts
	Notes    int      `json:"notes,omitempty" doc:"Comments that were added. A dry run does not count them."`
	DryRun   bool     `json:"dry_run"`
	Warnings []string `json:"warnings" nullable:"false" doc:"Each names a place, and what was done about it."`
}

// Import stores a backlog, all of it or none. It never changes a task that has been edited or moved here.
func (s *Service) Import(ctx context.Context, actor domain.Actor, request ImportRequest) (ImportResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return ImportResult{}, err
	}
	if err := request.Check(); err != nil {
		return ImportResult{}, err
	}
	result, err := store.Write(ctx, s.store, actor, func(tx *store.Tx) (ImportResult, error) {
		plan, err := request.plan(ctx, tx)
		if err != nil {
			return ImportResult{}, err
		}
		if err := task.AllowUnplanned(ctx, tx); err != nil {
			return ImportResult{}, err
		}
		if err := plan.needConsent(ctx, tx, request); err != nil {
			return ImportResult{}, err
		}
		counts := ImportCounts{Created: len(plan.created), Updated: len(plan.updated), Skipped: plan.skipped}
		result := ImportResult{ImportCounts: counts, DryRun: request.DryRun, Warnings: plan.warnings}
		if request.DryRun {
			return result, nil
		}
		if err := plan.rename(ctx, tx, request.Format); err != nil {
			return result, err
		}
		if err := plan.redate(ctx, tx, request.Format); err != nil {
			return result, err
		}
		if err := plan.store(ctx, tx, request.Format, counts); err != nil {
			return result, err
		}
		result.Notes, err = plan.transcribe(ctx, tx, request)
		return result, err
	})
	if err == nil && !request.DryRun && result.Created > domain.MaxPageSize {
		// Autovacuum would get to it within a minute, but agents start claiming at once.
		if err := s.store.Direct(actor).TaskAnalyze(ctx); err != nil {
			slog.WarnContext(ctx, "could not refresh the planner's statistics", "cause", err)
		}
	}
	return result, decision.AskConsent(ctx, s.store, actor, err)
}

// Check refuses what no Hub would take, which a client may ask before it sends much.
func (r ImportRequest) Check() error {
	if err := domain.RequireText("format", r.Format, domain.MaxNameLength); err != nil {
		return err
	}
	if err := domain.CheckCount("records", len(r.Records), domain.MaxImportRecords); err != nil {
		return err
	}
	links := 0
	for _, record := range r.Records {
		links += len(record.DependsOn)
	}
	if err := domain.CheckCount("dependencies", links, domain.MaxImportLinks); err != nil {
		return err
	}
	seen := make(map[string]bool, len(r.Records))
	for _, record := range r.Records {
		if err := record.check(); err != nil {
			return err
		}
		if seen[record.ExternalID] {
			return domain.Errorf(domain.Invalid, "%s is the external id of two records", record.name()).
				Next("give each its own; nothing was stored")
		}
		seen[record.ExternalID] = true
	}
	return nil
}

func (r ImportRequest) plan(ctx context.Context, tx *store.Tx) (*importPlan, error) {
	workspace := tx.Actor.Workspace.ID
	if err := tx.LockGraph(ctx, workspace); err != nil {
		return nil, err
	}
	// Advancing by nothing holds the counter, so the numbers after it stay free.
	lastID, err := task.LockNumbers(ctx, tx)
	if err != nil {
		return nil, err
	}
	sources, err := tx.TaskSourceList(ctx, workspace, r.Format)
	if err != nil {
		return nil, err
	}

	mayFinish, err := task.MayBypassReview(ctx, tx, domain.Work)
	if err != nil {
		return nil, err
	}
	plan := planImport(r.Records, sources, lastID, mayFinish)
	proposed := plan.proposedEdges(r.Records)
	amongNewTasks := func(edge graph.Edge) bool { return min(edge.Task, edge.Target) > lastID }
	stored, err := task.TasksBeyond(ctx, tx, slices.DeleteFunc(slices.Clone(proposed), amongNewTasks))
	if err != nil {
		return nil, err
	}
	phaseOrder, err := task.PhaseEdges(ctx, tx, stored)
	if err != nil {
		return nil, err
	}
	return plan, plan.admit(stored, phaseOrder, proposed)
}
