package web

import (
	"fmt"
	"net/url"

	"github.com/sinaris/sinaris/domain/evaluator"
)

// Evaluator is the gate and the grid, with no panel open. It and the links below it carry the chosen milestone along.
func (l Links) Evaluator() string {
	return l.evaluatorWith("")
}

// Evaluated is that page with the panel of a journey or a run open.
func (l Links) Evaluated(id string) string {
	return l.evaluatorWith("/" + url.PathEscape(id))
}

func (l Links) evaluatorAct(id fmt.Stringer, act string) string {
	return l.evaluatorWith("/" + id.String() + "/" + act)
}

func (l Links) evaluatorWith(path string) string {
	query := url.Values{}
	if l.View.Milestone != "" {
		query.Set("milestone", l.View.Milestone)
	}
	return withQuery(l.root()+"/evaluator"+path, query)
}

func (l Links) evidence(file evaluator.File) string {
	return l.root() + "/evaluator/evidence/" + file.ID.String()
}

// Inbox is what waits on the viewer.
func (l Links) Inbox() string {
	return l.root() + "/inbox"
}
