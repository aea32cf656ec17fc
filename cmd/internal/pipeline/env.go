package pipeline

import (
	"cmp"

	"github.com/sinaris/sinaris/cmd/internal/checks"
	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/cmd/internal/mcpclient"
	"github.com/sinaris/sinaris/cmd/internal/work"
	record "github.com/sinaris/sinaris/domain/pipeline"
)

// Env is all that starting or resuming a run depends on.
type Env struct {
	work.Env
	Library Library
	// LoadServers returns the MCP servers whose tools a specialist may be granted.
	LoadServers func() (mcpclient.Servers, error)
	// TestCommand replaces the project's test command, and UsersTestCommand is for a project that has none.
	TestCommand, UsersTestCommand string
	// Conversation is that of the host which the run is started from, if any.
	Conversation string
	// OnStart and OnSteps tell how the run goes: that it has begun, and which steps have changed.
	OnStart func(record.Run)
	OnSteps func(changed []record.Step)
}

// Options are what a user chooses for one start or resumption. What they leave out stays as the run had it.
type Options struct {
	Preference llm.Preference
	Limits     Limits
	// AllowChecks runs the tests and checks on what a model writes, now and later. Only a person may.
	AllowChecks bool
	// TestCommand replaces that of the settings. Only a person may give one.
	TestCommand string
	Checks      work.CheckOptions
}

func defaultLimits() Limits {
	return Limits{Concurrency: 4, Rounds: 3, Tokens: 2_000_000, CheckTime: checks.DefaultLimit}
}

// over returns a setup with whatever the options choose in place of its own.
func (o Options) over(setup Setup) Setup {
	o.Limits.CheckTime = o.Checks.Limit
	setup.Limits = o.Limits.Or(setup.Limits).Or(defaultLimits())
	if o.Preference.Provider != "" || o.Preference.Model != "" {
		setup.Preference.Provider, setup.Preference.Model = cmp.Or(o.Preference.Provider, setup.Preference.Provider), o.Preference.Model
	}
	setup.Preference.Goal = cmp.Or(o.Preference.Goal, setup.Preference.Goal)
	return setup
}
