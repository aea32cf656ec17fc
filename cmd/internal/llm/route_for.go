package llm

import (
	"context"
	"os"

	"github.com/sinaris/sinaris/cmd/internal/config"
)

// RouteFor returns the providers to try for a preference, by a user's settings and variables.
func RouteFor(ctx context.Context, home config.Home, preference Preference) ([]Provider, error) {
	settings, err := Load(home, os.Getenv)
	if err != nil {
		return nil, err
	}
	return settings.Route(ctx, preference)
}
