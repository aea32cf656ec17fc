package agent

import (
	"fmt"

	"github.com/sinaris/sinaris/domain"
)

// Standing is what a task is to a session.
type Standing string

// The standings. A kept task has come back, and the session's next claim takes it. A lost one was cancelled, or taken from it.
const (
	Held    Standing = "held"
	Kept    Standing = "kept"
	Waiting Standing = "waiting"
	Lost    Standing = "lost"
)

// Notice is the task that most concerns a session.
type Notice struct {
	Task     domain.TaskID `json:"task_id,omitempty" doc:"Absent if it has none."`
	Title    string        `json:"title,omitempty"`
	Standing Standing      `json:"standing,omitempty" enum:"held,kept,waiting,lost"`
	Returned bool          `json:"returned,omitempty" doc:"Whether it was assigned, or came back with an answer or a review."`
	Flagged  bool          `json:"flagged,omitempty"`
}

// nothingNew is what a session has been told when it knows all that it should. Before that it has been told "".
const nothingNew = "-"

// shouldNotify is the rule for notices, and notes each as given: all at a start, then only news, and at a stop once for each attempt.
func (t *hookEffect) shouldNotify(event Event) bool {
	attempt := fmt.Sprint(t.own.ID, t.own.Attempt, t.own.Standing)
	if event == Stop {
		isDue := (t.is(Held) || t.is(Kept)) && t.next.reminded != attempt
		if isDue {
			t.next.reminded = attempt
		}
		return isDue
	}
	news := nothingNew
	switch {
	case t.is(Lost):
		news = fmt.Sprint(t.own.ID, Lost)
	case t.is(Waiting):
	case t.own.Flagged:
		news = fmt.Sprint(attempt, t.own.Revision)
	case t.own.Returned:
		news = attempt
	}
	isDue := t.next.told == "" || (news != nothingNew && news != t.next.told)
	t.next.told = news
	return isDue
}

func (t *hookEffect) is(standing Standing) bool {
	return Standing(t.own.Standing) == standing
}
