package urls

import (
	"fmt"
	"net/url"

	"github.com/sinaris/sinaris/domain/evaluator"
)

// Evaluator is the gate and the grid, with no panel open. It and the links below it carry the chosen milestone along.
func (l Links) Evaluator() string {
	return l.UnderEvaluator("")
}

// EvaluatorPanel is Evaluator with the panel of a journey or a run open.
func (l Links) EvaluatorPanel(id string) string {
	return l.UnderEvaluator("/" + url.PathEscape(id))
}

// EvaluatorAct is where the forms of a journey or a run are.
func (l Links) EvaluatorAct(id fmt.Stringer, act string) string {
	return l.UnderEvaluator("/" + id.String() + "/" + act)
}

// UnderEvaluator is a page below Evaluator. path starts with a slash.
func (l Links) UnderEvaluator(path string) string {
	query := url.Values{}
	if l.View.Milestone != "" {
		query.Set("milestone", l.View.Milestone)
	}
	return withQuery(l.root()+"/evaluator"+path, query)
}

// Evidence is a file of a run's evidence.
func (l Links) Evidence(file evaluator.File) string {
	return l.root() + "/evaluator/evidence/" + file.ID.String()
}
