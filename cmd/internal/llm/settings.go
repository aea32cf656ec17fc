package llm

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/domain"
)

// Settings are the user's own. No checkout has a say in them.
type Settings struct {
	// Order names the providers to use. By default that is all of them.
	Order     []string          `toml:"order"`
	Providers map[string]Choice `toml:"providers"`
	// Profiles, if there are any, take the place of the built-in ones.
	Profiles []Profile `toml:"profiles"`
	// Prices are by a model's name.
	Prices map[string]Price `toml:"prices"`

	getenv func(string) string
}

// Choice is what the user has set for one provider.
type Choice struct {
	BaseURL        string `toml:"base_url"`
	Model          string `toml:"model"`
	EmbeddingModel string `toml:"embedding_model"`
	// Local vouches that the base URL passes nothing on. An address on this machine may well be a proxy.
	Local *bool `toml:"local"`
}

// Price is what a million tokens cost, in US dollars.
type Price struct {
	Input  float64 `toml:"input"`
	Output float64 `toml:"output"`
}

// Of returns what a reply cost.
func (p Price) Of(usage Usage) float64 {
	return max(p.Input*float64(usage.InputTokens)+p.Output*float64(usage.OutputTokens), 0) / 1e6
}

// SettingsPath is where a user's settings for providers are.
func SettingsPath(home config.Home) string {
	return filepath.Join(home.Config, "providers.toml")
}

// Load reads the user's file, over which the environment wins.
func Load(home config.Home, getenv func(string) string) (Settings, error) {
	s := Settings{getenv: getenv}
	if err := config.ReadTOML(SettingsPath(home), &s); err != nil {
		return s, err
	}
	if order := strings.Fields(strings.ReplaceAll(getenv("SINARIS_PROVIDERS"), ",", " ")); len(order) > 0 {
		s.Order = order
	}
	s.Order = domain.Map(s.Order, strings.ToLower)
	named := slices.Concat(s.Order, slices.Collect(maps.Keys(s.Providers)), domain.Map(s.Profiles, func(p Profile) string { return p.Provider }))
	for _, name := range named {
		if !slices.Contains(Names(), name) {
			return s, domain.Errorf(domain.Invalid, "SINARIS_PROVIDERS or %s names %q, which is no provider", SettingsPath(home), name).
				Next("use %s", strings.Join(Names(), ", "))
		}
	}
	return s, nil
}

// Names returns those of all providers, in the default order.
func Names() []string {
	return domain.Map(vendors(), func(v vendor) string { return v.name })
}

// All returns every provider: those of the order, and then the rest, which cannot be used.
func (s Settings) All(ctx context.Context) (all []Provider) {
	for _, name := range slices.Concat(s.Order, Names()) {
		switch isRepeated := slices.ContainsFunc(all, func(p Provider) bool { return p.Name == name }); {
		case isRepeated:
		case len(s.Order) > 0 && !slices.Contains(s.Order, name):
			all = append(all, Provider{Name: name, Lack: "it is not in your order of providers"})
		default:
			all = append(all, s.Named(ctx, name))
		}
	}
	return all
}

// Named returns one of [Names], whether or not it is in the order.
func (s Settings) Named(ctx context.Context, name string) Provider {
	v := vendors()[slices.Index(Names(), name)]
	choice, isNamed := s.Providers[name]
	prefix := strings.ToUpper(name)
	p := Provider{
		Name: name, key: s.first(v.keyVariables...), wire: v.wire, Model: cmp.Or(s.first("SINARIS_"+prefix+"_MODEL", v.modelVariable), choice.Model),
		EmbeddingModel: cmp.Or(choice.EmbeddingModel, v.embeddingModel),
	}
	chosen := strings.TrimRight(cmp.Or(s.first(v.urlVariables...), choice.BaseURL), "/")
	if chosen != "" && v.completeURL != nil {
		chosen = v.completeURL(chosen)
	}
	p.BaseURL, p.isCustom = cmp.Or(chosen, v.baseURL), chosen != "" || p.Model != ""
	p.isAtOwnAddress = choice.BaseURL != "" && cmp.Or(s.first(v.urlVariables...), choice.BaseURL) == choice.BaseURL
	// A compatible server may want no key. Other makers' base URLs are often in the environment for a coding host's sake.
	isKeyless := name == ollamaName || choice.BaseURL != "" || (name == "openai" && chosen != "")
	switch address, err := url.Parse(p.BaseURL); {
	case p.key == "" && !isKeyless:
		p.Lack = "set " + v.keyVariables[0]
	case err != nil || address.Host == "" || !strings.HasPrefix(address.Scheme, "http"):
		p.Lack = "set " + v.urlVariables[0] + " to a URL that starts with https:// or http://"
	case name == ollamaName:
		installed, answers := probeOllama(ctx, p)
		if p.Model = cmp.Or(p.Model, installed); !answers && !isNamed && !slices.Contains(s.Order, name) {
			p.Lack = "nothing answers at " + p.Address()
		}
	case cmp.Or(p.Model, v.model) == "":
		p.Lack = "set " + v.modelVariable
	}
	return s.withModel(p, cmp.Or(p.Model, v.model))
}

func (s Settings) withModel(p Provider, model string) Provider {
	choice, isLocal := s.Providers[p.Name], p.Name == ollamaName && config.IsLoopback(p.BaseURL)
	// The user's word is for the address beside it, and not for one that a variable has put in its place.
	if choice.Local != nil {
		isLocal = *choice.Local && (isLocal || p.isAtOwnAddress)
	}
	p.Model, p.IsLocal = model, isLocal && !isOllamaCloud(model)
	return p
}

func (s Settings) first(variables ...string) string {
	return cmp.Or(domain.Map(variables, func(name string) string { return strings.TrimSpace(s.getenv(name)) })...)
}

// withDefaultPath adds a path to an address that has none.
func withDefaultPath(path string) func(string) string {
	return func(address string) string {
		if parsed, err := url.Parse(address); err == nil && parsed.Path == "" {
			return address + path
		}
		return address
	}
}
