package web

import (
	"net/url"
	"slices"
	"strconv"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/task/listing"
)

// Plans is the overview of the plan.
func (l Links) Plans() string {
	return l.root() + "/plans"
}

// Plan is the page of the guide, or of a proposal, milestone, phase, decision or journey.
func (l Links) Plan(id string) string {
	if domain.ParseID[domain.JourneyID](id) != 0 {
		return l.unfiltered().Evaluated(id)
	}
	return l.Plans() + "/" + url.PathEscape(id)
}

// planWith is a page below Plans, with those of some names and values that have a value.
func (l Links) planWith(path string, namesAndValues ...string) string {
	query := url.Values{}
	for pair := range slices.Chunk(namesAndValues, 2) {
		if name, value := pair[0], pair[1]; value != "" {
			query.Set(name, value)
		}
	}
	return withQuery(l.Plans()+path, query)
}

func (l Links) revision(id string, view plan.ShowRequest) string {
	query := url.Values{}
	if view.Revision != 0 {
		query.Set("revision", strconv.Itoa(int(view.Revision)))
	}
	if view.Diff {
		query.Set("diff", "true")
	}
	return withQuery(l.Plan(id), query)
}

func (l Links) boardOf(filter listing.Filter) string {
	return l.with(func(view *listing.BoardRequest) { *view = listing.BoardRequest{Filter: filter} })
}
