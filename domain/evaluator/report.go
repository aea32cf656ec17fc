package evaluator

import (
	"cmp"
	"context"
	"time"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/listing"
)

// tracedTasks bounds a report.
const tracedTasks = 2_000

// ReportRequest says what to report on.
type ReportRequest struct {
	Scope
	Fingerprint string `query:"fingerprint" doc:"By default, that of the content which was reported last."`
	Commit      string `query:"commit"`
	Branch      string `query:"branch"`
	Dirty       bool   `query:"dirty"`
}

// Report is the record of a delivery, as Markdown.
type Report struct {
	Open         bool                   `json:"open" doc:"Whether the gate is."`
	Markdown     string                 `json:"markdown" doc:"The whole report, which ends with the release notes."`
	ReleaseNotes string                 `json:"release_notes"`
	Proofs       map[task.Assurance]int `json:"proofs" doc:"How many of the done tasks that it traces have each kind of proof."`
}

// ReportResult is the answer that carries a report.
type ReportResult struct {
	Report Report `json:"report"`
}

// record is all that a report is written from.
type record struct {
	title  string
	at     time.Time
	gate   Gate
	runs   map[domain.RunID]Run
	tasks  []listing.Trace
	isCut  bool
	phases map[domain.PhaseID]query.PhaseListTracedRow
}

// Report traces each proposal through its design, tasks, criteria and proofs to commits and sign-offs, from one snapshot.
func (s *Service) Report(ctx context.Context, actor domain.Actor, request ReportRequest) (ReportResult, error) {
	return read(ctx, s, actor, func(tx *store.Tx) (result ReportResult, err error) {
		content := Reported{Content: Content{request.Fingerprint, request.Commit, request.Branch, request.Dirty}}
		if content.Fingerprint == "" {
			content, err = lastReported(ctx, tx)
		} else {
			err = content.check()
		}
		if err != nil {
			return result, err
		}
		r, err := loadRecord(ctx, tx, request.Milestone, content)
		if err != nil {
			return result, err
		}
		return ReportResult{Report{Open: r.gate.Open, Markdown: r.markdown(), ReleaseNotes: r.releaseNotes(1), Proofs: r.proofCounts()}}, nil
	})
}

func loadRecord(ctx context.Context, tx *store.Tx, reference string, content Reported) (r record, err error) {
	milestone, err := milestoneNamed(ctx, tx, reference)
	if err != nil {
		return r, err
	}
	r = record{title: cmp.Or(milestone.Title, tx.Actor.Workspace.Name), at: tx.Now, runs: map[domain.RunID]Run{}}
	if r.gate, err = gateOf(ctx, tx, milestone, content); err != nil {
		return r, err
	}
	for _, standing := range r.gate.Journeys {
		if standing.Run != nil && err == nil {
			r.runs[standing.Run.ID], err = LoadRun(ctx, tx, standing.Run.ID)
		}
	}
	if err != nil {
		return r, err
	}
	if r.tasks, err = listing.Traces(ctx, tx, r.gate.Milestone, tracedTasks+1); err != nil {
		return r, err
	}
	r.tasks, r.isCut = r.tasks[:min(len(r.tasks), tracedTasks)], len(r.tasks) > tracedTasks
	phases, err := tx.PhaseListTraced(ctx, tx.Actor.Workspace.ID, domain.Map(r.tasks, func(t listing.Trace) int64 { return int64(domain.ValueOr(t.Phase, 0)) }))
	r.phases = map[domain.PhaseID]query.PhaseListTracedRow{}
	for _, phase := range phases {
		r.phases[domain.PhaseID(phase.ID)] = phase
	}
	return r, err
}
