package trend

import "fmt"

// The names of the parts of [Time].
const (
	Working  = "working"
	Waiting  = "waiting on people"
	InReview = "in review"
)

// Time is where tasks spent theirs, once claimed.
type Time struct {
	Working  int64 `json:"working_seconds" doc:"Held by a session."`
	Waiting  int64 `json:"waiting_seconds" doc:"Waiting for a person's answer."`
	InReview int64 `json:"in_review_seconds"`
}

// Part is one of the ways in which time is spent.
type Part struct {
	Name    string
	Seconds int64
}

// Parts returns them in the order in which they are shown.
func (t Time) Parts() []Part {
	return []Part{{Working, t.Working}, {Waiting, t.Waiting}, {InReview, t.InReview}}
}

// Length writes the time in the two units that matter. It has no days, which would be taken for working days.
func (p Part) Length() string {
	const minute, hour = 60, 3600
	switch {
	case p.Seconds < minute:
		return fmt.Sprintf("%ds", p.Seconds)
	case p.Seconds < hour:
		return fmt.Sprintf("%dm %ds", p.Seconds/minute, p.Seconds%minute)
	default:
		return fmt.Sprintf("%dh %dm", p.Seconds/hour, p.Seconds%hour/minute)
	}
}
