package evaluator

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/plan/lookup"
	"github.com/sinaris/sinaris/domain/store"
)

// RecentRuns is how many of its runs come with a journey.
const RecentRuns = 12

// Journey is a user's path that must keep working.
type Journey struct {
	ID          domain.JourneyID      `json:"id"`
	Key         string                `json:"key"`
	Title       string                `json:"title"`
	Required    bool                  `json:"required" doc:"Whether the delivery gate waits for it."`
	Disabled    bool                  `json:"disabled"`
	Milestone   *domain.MilestoneID   `json:"milestone" doc:"With none, it counts for every milestone."`
	Checkpoints []document.Checkpoint `json:"checkpoints" nullable:"false"`
	Path        string                `json:"path"`
	Revision    int32                 `json:"revision"`
	Flaky       bool                  `json:"flaky" doc:"Whether the content of a recent run of this revision has both passed and failed."`
	Runs        []RunSummary          `json:"runs" nullable:"false" doc:"The last 12, newest first."`
	CreatedAt   time.Time             `json:"created_at"`
}

// JourneyDetail is a journey with its text.
type JourneyDetail struct {
	Journey  Journey       `json:"journey"`
	Document plan.Document `json:"document"`
}

// Role says in a word what the journey is to the gate.
func (j Journey) Role() string {
	switch {
	case j.Disabled:
		return "disabled"
	case j.Required:
		return "required"
	default:
		return "optional"
	}
}

// Commands returns the checks among checkpoints, each once.
func Commands(checkpoints []document.Checkpoint) (commands []string) {
	for _, checkpoint := range checkpoints {
		if checkpoint.Check != "" && !slices.Contains(commands, checkpoint.Check) {
			commands = append(commands, checkpoint.Check)
		}
	}
	return commands
}

func journeysOf(ctx context.Context, tx *store.Tx, rows ...query.Journey) ([]Journey, error) {
	recent, err := tx.RunListRecent(ctx, domain.Map(rows, func(row query.Journey) int64 { return row.ID }), tx.Actor.Workspace.ID, RecentRuns)
	if err != nil {
		return nil, err
	}
	runs := map[int64][]RunSummary{}
	for _, run := range recent {
		runs[run.JourneyID] = append(runs[run.JourneyID], summaryOf(tx, run))
	}
	journeys := make([]Journey, len(rows))
	for i, row := range rows {
		journeys[i] = Journey{
			ID: domain.JourneyID(row.ID), Key: row.Key, Title: row.Title, Required: row.Required, Disabled: row.Disabled, Path: row.Path,
			Milestone: (*domain.MilestoneID)(row.MilestoneID), Revision: row.Revision, Runs: append([]RunSummary{}, runs[row.ID]...), CreatedAt: row.CreatedAt,
			Flaky: slices.ContainsFunc(runs[row.ID], func(run RunSummary) bool { return run.Flaky && run.Revision == row.Revision }),
		}
		if err := json.Unmarshal(row.Checkpoints, &journeys[i].Checkpoints); err != nil {
			return nil, err
		}
	}
	return journeys, nil
}

func journeyOf(ctx context.Context, tx *store.Tx, row query.Journey) (Journey, error) {
	journeys, err := journeysOf(ctx, tx, row)
	if err != nil {
		return Journey{}, err
	}
	return journeys[0], nil
}

func findJourney(ctx context.Context, tx *store.Tx, reference string) (Journey, error) {
	row, err := tx.JourneyFind(ctx, tx.Actor.Workspace.ID, int64(domain.ParseID[domain.JourneyID](reference)), domain.Key(reference))
	if db.IsMissing(err) {
		err = domain.Errorf(domain.NotFound, "this workspace has no journey %.100s", reference).
			Next("see `sinaris evaluator journey list`; a file counts once it is saved with `sinaris evaluator journey save FILE`")
	}
	if err != nil {
		return Journey{}, err
	}
	return journeyOf(ctx, tx, row)
}

// milestoneNamed returns the zero value if no milestone is named.
func milestoneNamed(ctx context.Context, tx *store.Tx, reference string) (query.Milestone, error) {
	if reference == "" {
		return query.Milestone{}, nil
	}
	return lookup.Milestone(ctx, tx, reference)
}

// JourneysRequest selects journeys.
type JourneysRequest struct {
	domain.Page
	Milestone string `query:"milestone" doc:"Only those that count for it: its own, and those of none."`
}

// Journeys lists them by id, the disabled too.
func (s *Service) Journeys(ctx context.Context, actor domain.Actor, request JourneysRequest) (list domain.List[Journey], err error) {
	return read(ctx, s, actor, func(tx *store.Tx) (domain.List[Journey], error) {
		params := query.JourneyListParams{WorkspaceID: actor.Workspace.ID}
		if params.MaxRows, err = request.Open(&params.After); err != nil {
			return list, err
		}
		milestone, err := milestoneNamed(ctx, tx, request.Milestone)
		if err != nil {
			return list, err
		}
		params.MilestoneID = domain.Optional(milestone.ID)
		journeys, err := listJourneys(ctx, tx, params)
		if err != nil {
			return list, err
		}
		return domain.Cut(request.Page, journeys, func(j Journey) int64 { return int64(j.ID) })
	})
}

func listJourneys(ctx context.Context, tx *store.Tx, params query.JourneyListParams) ([]Journey, error) {
	rows, err := tx.JourneyList(ctx, params)
	if err != nil {
		return nil, err
	}
	return journeysOf(ctx, tx, rows...)
}

// ShowJourney returns a journey with a revision of its text.
func (s *Service) ShowJourney(ctx context.Context, actor domain.Actor, reference string, request plan.ShowRequest) (detail JourneyDetail, err error) {
	return read(ctx, s, actor, func(tx *store.Tx) (JourneyDetail, error) {
		if detail.Journey, err = findJourney(ctx, tx, reference); err != nil {
			return detail, err
		}
		detail.Document, err = plan.JourneyText(ctx, tx, detail.Journey.Key, request)
		return detail, err
	})
}
