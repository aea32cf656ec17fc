package urls

import (
	"net/url"
	"slices"
	"strconv"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
)

// Plans is the overview of the plan.
func (l Links) Plans() string {
	return l.root() + "/plans"
}

// Plan is the page of the guide, or of a proposal, milestone, phase, decision or journey.
func (l Links) Plan(id string) string {
	if domain.ParseID[domain.JourneyID](id) != 0 {
		return l.Unfiltered().EvaluatorPanel(id)
	}
	return l.Plans() + "/" + url.PathEscape(id)
}

// UnderPlans is a page below Plans, with a query of names and values in turn. An empty value is left out.
func (l Links) UnderPlans(path string, namesAndValues ...string) string {
	query := url.Values{}
	for pair := range slices.Chunk(namesAndValues, 2) {
		if name, value := pair[0], pair[1]; value != "" {
			query.Set(name, value)
		}
	}
	return withQuery(l.Plans()+path, query)
}

// Revision is one revision of a document, as text or as a diff.
func (l Links) Revision(id string, view plan.ShowRequest) string {
	query := url.Values{}
	if view.Revision != 0 {
		query.Set("revision", strconv.Itoa(int(view.Revision)))
	}
	if view.Diff {
		query.Set("diff", "true")
	}
	return withQuery(l.Plan(id), query)
}
