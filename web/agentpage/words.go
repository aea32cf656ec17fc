package agentpage

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/dispatch"
)

// resumability says whether a session can be woken, and in the words that name gives, what first stands in the way.
func resumability(outlook activation.Outlook, name func(activation.Obstacle) string) string {
	if len(outlook.Obstacles) == 0 {
		return "Can be resumed"
	}
	return name(outlook.Obstacles[0])
}

func obstacleMessage(obstacle activation.Obstacle) string {
	return obstacle.Message
}

func obstacleName(obstacle activation.Obstacle) string {
	name := map[string]string{
		"running": "Running", "in_turn": "Open in its host", "next_turn": "Waits for its next turn", "no_hooks": "Open, with no hooks",
		"no_program": "Host not found", "paused": "Wakes are paused", "not_allowed": "Sender may not wake it", "held": "Needs you",
		"backoff": "Backing off", "lost": "Conversation lost", "budget_exhausted": "Budget spent",
	}[obstacle.Code]
	return cmp.Or(name, domain.Sentence(strings.ReplaceAll(obstacle.Code, "_", " ")))
}

// briefUsage is empty if there is none.
func briefUsage(usage activation.Usage) string {
	var parts []string
	if usage.Tokens() > 0 {
		value, prefix := humanize.ComputeSI(float64(usage.Tokens()))
		parts = append(parts, humanize.FtoaWithDigits(value, 1)+prefix+" tokens")
	}
	if usage.Cost > 0 {
		parts = append(parts, fmt.Sprintf("$%.2f", usage.Cost))
	}
	return strings.Join(parts, " · ")
}

func wakeTone(outcome activation.Outcome) string {
	switch outcome {
	case "":
		return "warning"
	case activation.Worked:
		return "good"
	case activation.Unchanged, activation.Stopped, activation.Interrupted:
		return ""
	default:
		return "alarm"
	}
}

func eventJSON(event dispatch.AgentEvent) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(event)
	return text.String(), err
}
