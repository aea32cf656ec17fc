package llm

import (
	"cmp"
	"context"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/sinaris/sinaris/assets"
	"github.com/sinaris/sinaris/domain"
)

// Goal is what a route is the best for.
type Goal string

// The goals.
const (
	Quality Goal = "quality"
	Speed   Goal = "speed"
	Cost    Goal = "cost"
	Privacy Goal = "privacy"
)

// Goals returns them all.
func Goals() []Goal {
	return []Goal{Quality, Speed, Cost, Privacy}
}

// Profile scores a model from 1 to 10, where more is better. The scores are estimates.
type Profile struct {
	Provider string `json:"provider" toml:"provider"`
	// Model is empty for the one that the provider has anyway.
	Model   string `json:"model" toml:"model"`
	Quality int    `json:"quality" toml:"quality"`
	Speed   int    `json:"speed" toml:"speed"`
	Cost    int    `json:"cost" toml:"cost"`
	Privacy int    `json:"privacy" toml:"privacy"`
}

func (p Profile) score(goal Goal) int {
	return map[Goal]int{Quality: p.Quality, Speed: p.Speed, Cost: p.Cost, Privacy: p.Privacy}[goal]
}

// Table returns the profiles that are in force.
func (s Settings) Table() ([]Profile, error) {
	if len(s.Profiles) > 0 {
		return s.Profiles, nil
	}
	text, err := assets.Templates.ReadFile("templates/profiles.toml")
	if err == nil {
		err = toml.Unmarshal(text, &s)
	}
	return s.Profiles, err
}

// Preference narrows a route. Its zero value is every usable provider, in order.
type Preference struct {
	Goal Goal
	// Provider, if set, is the only one, and Model is for that one.
	Provider, Model string
}

// Route returns the providers to try, in turn. For a goal, each has its best model, and the best of those goes first.
// For privacy there are only local ones.
func (s Settings) Route(ctx context.Context, preference Preference) ([]Provider, error) {
	if preference.Provider != "" {
		s.Order = []string{preference.Provider}
	}
	all := s.All(ctx)
	route := slices.DeleteFunc(slices.Clone(all), func(p Provider) bool { return p.Lack != "" })
	if len(route) == 0 && preference.Provider != "" {
		return nil, domain.Errorf(domain.NotReady, "%s cannot be used", preference.Provider).Next("%s", all[0].Lack)
	}
	if len(route) == 0 {
		return nil, domain.Errorf(domain.NotReady, "no model provider is set up").Next("start Ollama, or set a key; `sinaris provider list` names the variables")
	}
	if err := s.sortFor(preference.Goal, route); err != nil {
		return nil, err
	}
	route[0] = s.withModel(route[0], cmp.Or(preference.Model, route[0].Model))
	if route = slices.DeleteFunc(route, func(p Provider) bool { return preference.Goal == Privacy && !p.IsLocal }); len(route) == 0 {
		return nil, domain.Errorf(domain.NotReady, "for privacy only a model on this machine is used, and none is among those chosen").
			Next("start Ollama; or mark your own server with local = true in providers.toml")
	}
	return route, nil
}

func (s Settings) sortFor(goal Goal, route []Provider) error {
	if goal == "" {
		return nil
	}
	table, err := s.Table()
	best := map[string]Profile{}
	for _, profile := range table {
		// A server of the user's own has none of its maker's models.
		isForeign := len(s.Profiles) == 0 && profile.Model != "" &&
			slices.ContainsFunc(route, func(p Provider) bool { return p.Name == profile.Provider && p.isCustom })
		if !isForeign && profile.score(goal) > best[profile.Provider].score(goal) {
			best[profile.Provider] = profile
		}
	}
	for i, p := range route {
		route[i] = s.withModel(p, cmp.Or(best[p.Name].Model, p.Model))
	}
	slices.SortStableFunc(route, func(a, b Provider) int { return best[b.Name].score(goal) - best[a.Name].score(goal) })
	return err
}
