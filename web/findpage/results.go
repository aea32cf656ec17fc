package findpage

import (
	"net/url"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/knowledge"
	"github.com/sinaris/sinaris/web/layout"
	"github.com/sinaris/sinaris/web/urls"
)

// place is a page or a form that the palette offers by name.
type place struct {
	name, kind, href string
}

func allPlaces(frame layout.Frame) (places []place) {
	if l := frame.Links.Unfiltered(); frame.Actor.Workspace != nil {
		places = []place{
			{"New task", "Action", l.NewTask()},
			{"Needs you: the inbox", "Page", l.Inbox()},
			{"Plans", "Page", l.Plans()},
			{"Board", "Page", l.Board()},
			{"Agents", "Page", l.Agents()},
			{"Channels", "Page", l.Channels()},
			{"Evaluator", "Page", l.Evaluator()},
			{"Pipelines", "Page", l.Pipelines()},
			{"Memory", "Page", l.Memory()},
			{"Activity", "Page", l.Activity(feed.ListRequest{})},
			{"Delivery report", "Page", l.UnderEvaluator("/report")},
			{"Settings", "Page", l.Settings()},
			{"Members", "Page", l.Members()},
			{"Approvals", "Page", l.Approvals()},
			{"New milestone", "Action", l.UnderPlans("/milestones/new")},
			{"Record decision", "Action", l.UnderPlans("/decisions/new")},
		}
	}
	places = append(places, place{"Tokens", "Page", urls.TokensPath}, place{"All workspaces", "Page", "/workspaces"})
	for _, workspace := range frame.Workspaces {
		places = append(places, place{workspace.Title(), "Workspace", urls.Links{Workspace: workspace.ID}.Board()})
	}
	return places
}

// placesNamed returns those in whose name each typed word starts a word.
func placesNamed(frame layout.Frame, text string) []place {
	words := strings.Fields(strings.ToLower(text))
	return slices.DeleteFunc(allPlaces(frame), func(p place) bool {
		name := " " + strings.ToLower(p.name)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name, " "+word) })
	})
}

func foundURL(l urls.Links, found knowledge.Found) string {
	l = l.Unfiltered()
	switch found.Kind {
	case knowledge.TaskNoun:
		return l.Task(domain.ParseID[domain.TaskID](found.ID))
	case knowledge.RunNoun:
		return l.EvaluatorPanel(found.ID)
	case knowledge.ApprovalNoun:
		return l.Approval(found.ID)
	case knowledge.PipelineRunNoun:
		return l.PipelineRun(found.ID)
	case knowledge.MemoryNoun:
		return l.KnowledgeItem(knowledge.Item{Kind: knowledge.Memory, ID: found.ID, Title: found.Title})
	case knowledge.SessionNoun:
		return l.Agents() + "/" + url.PathEscape(found.ID)
	case knowledge.ChannelNoun:
		return l.Channel(found.ID, 0)
	default:
		return l.Plan(found.ID)
	}
}

// caption says what kind of thing was found, and how it stands.
func caption(found knowledge.Found) string {
	words := strings.TrimSuffix(string(found.Kind)+", "+found.Status, ", ")
	return domain.Sentence(strings.ReplaceAll(words, "_", " "))
}
