package agentpage

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
)

// TimelineSpans returns the lengths that a timeline comes in, by the names that its links use.
func TimelineSpans() map[string]time.Duration {
	return map[string]time.Duration{"1h": time.Hour, "6h": 6 * time.Hour, "24h": 24 * time.Hour, "7d": 7 * 24 * time.Hour}
}

const (
	// Heights are in pixels. Across, all is in hundredths of the width, so the picture fits any screen and its text is not stretched.
	laneHeight = 28
	axisHeight = 22
	thinnest   = 0.4
	// labelled is the least width of a bar that has room for its task's id.
	labelled = 5.0
	ticks    = 4
)

// lane is one session's part of the timeline.
type lane struct {
	alias           string
	attempts, wakes []bar
}

type bar struct {
	x, width float64
	// kind chooses its colour.
	kind, title string
	task        domain.TaskID
}

func percent(hundredths float64) string {
	return fmt.Sprintf("%.2f%%", hundredths)
}

func barOf(t activation.Timeline, start time.Time, end *time.Time) bar {
	at := func(moment time.Time) float64 {
		return min(max(100*float64(moment.Sub(t.From))/float64(t.To.Sub(t.From)), 0), 100)
	}
	width := max(at(domain.ValueOr(end, t.To))-at(start), thinnest)
	return bar{x: min(at(start), 100-width), width: width}
}

// lanesOf returns a lane for each session that has done anything in the time.
func lanesOf(t activation.Timeline, agents []activation.Agent) (lanes []lane) {
	bySession := map[uuid.UUID]lane{}
	length := func(start time.Time, end *time.Time) time.Duration {
		return domain.ValueOr(end, t.To).Sub(start).Round(time.Second)
	}
	for _, attempt := range slices.Backward(t.Attempts) {
		b, own := barOf(t, attempt.Start, attempt.End), bySession[attempt.Session]
		b.kind, b.task = cmp.Or(string(attempt.Outcome), "held"), attempt.Task
		b.title = fmt.Sprintf("%s %s: %s, %s", attempt.Task, attempt.Title, b.kind, length(attempt.Start, attempt.End))
		own.attempts = append(own.attempts, b)
		bySession[attempt.Session] = own
	}
	for _, wake := range slices.Backward(t.Wakes) {
		b, own := barOf(t, wake.StartedAt, wake.EndedAt), bySession[wake.Session]
		b.kind, b.title = wakeTone(wake.Outcome), fmt.Sprintf("A wake that %s, %s", wake.Outcome.Words(), length(wake.StartedAt, wake.EndedAt))
		own.wakes = append(own.wakes, b)
		bySession[wake.Session] = own
	}
	for _, item := range agents {
		if own, isActive := bySession[item.Session.ID]; isActive {
			own.alias = item.Session.Alias
			lanes = append(lanes, own)
		}
	}
	return lanes
}

// tickName says how long ago a tick is. The Hub does not know the reader's time zone.
func tickName(t activation.Timeline, tick int) string {
	switch before := t.To.Sub(t.From) * time.Duration(ticks-tick) / ticks; {
	case tick == ticks:
		return "now"
	case before <= time.Hour:
		return fmt.Sprintf("%.0fm ago", before.Minutes())
	case before <= 24*time.Hour:
		return fmt.Sprintf("%.3gh ago", before.Hours())
	default:
		return fmt.Sprintf("%.3gd ago", before.Hours()/24)
	}
}
