package knowledge

import (
	"context"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
)

// Noun is a kind of thing that has an id.
type Noun string

// The nouns.
const (
	TaskNoun        Noun = "task"
	MilestoneNoun   Noun = "milestone"
	PhaseNoun       Noun = "phase"
	ProposalNoun    Noun = "proposal"
	DecisionNoun    Noun = "decision"
	JourneyNoun     Noun = "journey"
	RunNoun         Noun = "run"
	ApprovalNoun    Noun = "approval"
	PipelineRunNoun Noun = "pipeline_run"
	MemoryNoun      Noun = "memory"
	SessionNoun     Noun = "session"
	ChannelNoun     Noun = "channel"
)

// Nouns returns them all.
func Nouns() []Noun {
	return []Noun{
		TaskNoun, MilestoneNoun, PhaseNoun, ProposalNoun, DecisionNoun, JourneyNoun,
		RunNoun, ApprovalNoun, PipelineRunNoun, MemoryNoun, SessionNoun, ChannelNoun,
	}
}

// FindRequest is what someone has typed so far.
type FindRequest struct {
	Text  string `query:"q" doc:"An id, or pieces of words that must all appear. With none, the latest are given."`
	Kind  Noun   `query:"kind" doc:"Only this kind, such as task or milestone."`
	Limit int    `query:"limit" doc:"50 by default, and up to 500."`
}

// Found is something that can be opened or named.
type Found struct {
	Kind   Noun   `json:"kind" enum:"task,milestone,phase,proposal,decision,journey,run,approval,pipeline_run,memory,session,channel"`
	ID     string `json:"id" doc:"For a session its alias, and for a channel its handle."`
	Title  string `json:"title"`
	Status string `json:"status,omitempty"`
}

// Find matches text as it is typed, unlike [Service.Search], which goes by stems. An id comes first, then a title, then other
// text; and of those, what is unfinished and recent.
func (s *Service) Find(ctx context.Context, actor domain.Actor, request FindRequest) (domain.List[Found], error) {
	if err := actor.Require(domain.Read); err != nil {
		return domain.List[Found]{}, err
	}
	withOneMore, err := domain.Page{Limit: request.Limit}.Open(nil)
	if request.Kind != "" && !slices.Contains(Nouns(), request.Kind) {
		err = domain.Errorf(domain.Invalid, "there is no kind %.100q", request.Kind).Next("use one of %v", Nouns()).With(domain.Details{Field: "kind"})
	}
	if err != nil {
		return domain.List[Found]{}, err
	}
	if err := domain.CheckText("query", request.Text, domain.MaxTitleLength); err != nil {
		return domain.List[Found]{}, err
	}
	literal := strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)
	rows, err := s.store.Direct(actor).KnowledgeFind(ctx, query.KnowledgeFindParams{
		WorkspaceID: actor.Workspace.ID, Kind: string(request.Kind), Text: strings.TrimSpace(request.Text), MaxRows: withOneMore - 1,
		Patterns: domain.Map(strings.Fields(request.Text), func(word string) string { return "%" + literal.Replace(word) + "%" }),
	})
	return domain.List[Found]{Items: domain.Map(rows, func(row query.KnowledgeFindRow) Found {
		return Found{Kind: Noun(row.Kind), ID: row.ID, Title: domain.OneLine(row.Title), Status: row.Status}
	})}, err
}
