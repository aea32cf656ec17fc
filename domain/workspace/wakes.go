package workspace

import (
	"math"
	"slices"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
)

// The values of the setting wakes.
const (
	WakesOn     = "on"
	WakesPaused = "paused"
)

// WakeSettings is the part of a [SetRequest] that bounds what runners start. Each limit is 0 for none.
type WakeSettings struct {
	Wakes           *string  `json:"wakes,omitempty" doc:"on or paused."`
	WakeDepth       *int32   `json:"wake_depth,omitempty" doc:"How many agents in a row may wake the next."`
	SessionWakes    *int32   `json:"session_wakes,omitempty" doc:"In an hour."`
	WorkspaceWakes  *int32   `json:"workspace_wakes,omitempty" doc:"In an hour."`
	SessionTokens   *int64   `json:"session_tokens,omitempty" doc:"In a day."`
	WorkspaceTokens *int64   `json:"workspace_tokens,omitempty" doc:"In a day."`
	SessionCost     *float64 `json:"session_cost,omitempty" doc:"US dollars in a day."`
	WorkspaceCost   *float64 `json:"workspace_cost,omitempty" doc:"US dollars in a day."`
}

// apply adds the settings to an update, and returns each change as KEY=VALUE.
func (w WakeSettings) apply(params *query.WorkspaceUpdateParams) ([]string, error) {
	if wakes := domain.ValueOr(w.Wakes, WakesOn); wakes != WakesOn && wakes != WakesPaused {
		return nil, domain.Errorf(domain.Invalid, "wakes cannot be %.100q", wakes).Next("use on or paused").With(domain.Details{Field: "wakes"})
	}
	isSound := isLimit(w.WakeDepth) && isLimit(w.SessionWakes) && isLimit(w.WorkspaceWakes) &&
		isLimit(w.SessionTokens) && isLimit(w.WorkspaceTokens) && isLimit(w.SessionCost) && isLimit(w.WorkspaceCost)
	if !isSound {
		return nil, domain.Errorf(domain.Invalid, "a limit cannot be below 0").Next("use 0 for no limit")
	}
	params.Wakes, params.WakeDepth, params.SessionWakes, params.WorkspaceWakes = w.Wakes, w.WakeDepth, w.SessionWakes, w.WorkspaceWakes
	params.SessionTokens, params.WorkspaceTokens, params.SessionCost, params.WorkspaceCost = w.SessionTokens, w.WorkspaceTokens, w.SessionCost, w.WorkspaceCost
	return slices.Concat(
		assigned("wakes", w.Wakes), assigned("wake_depth", w.WakeDepth),
		assigned("session_wakes", w.SessionWakes), assigned("workspace_wakes", w.WorkspaceWakes),
		assigned("session_tokens", w.SessionTokens), assigned("workspace_tokens", w.WorkspaceTokens),
		assigned("session_cost", w.SessionCost), assigned("workspace_cost", w.WorkspaceCost),
	), nil
}

func isLimit[N int32 | int64 | float64](value *N) bool {
	return value == nil || (*value >= 0 && !math.IsInf(float64(*value), 0))
}

// WithLimit returns the settings that change one budget, by its key.
func WithLimit(key string, limit int64) WakeSettings {
	count, cost := int32(min(max(limit, -1), math.MaxInt32)), float64(limit)
	return map[string]WakeSettings{
		"session_wakes": {SessionWakes: &count}, "session_tokens": {SessionTokens: &limit}, "session_cost": {SessionCost: &cost},
		"workspace_wakes": {WorkspaceWakes: &count}, "workspace_tokens": {WorkspaceTokens: &limit}, "workspace_cost": {WorkspaceCost: &cost},
	}[key]
}
