package config

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"

	"github.com/sinaris/sinaris/domain"
)

// Home is where a user's own files are.
type Home struct {
	// Config holds the settings file.
	Config string
	// Data holds the tokens, the local Hub's state and its private Postgres.
	Data string
	// Cache holds what can be fetched again.
	Cache string
	// Worktrees holds a folder for each repository whose tasks have worktrees.
	Worktrees string
}

// FindHome returns SINARIS_HOME if it is set, and otherwise the system's usual folders.
func FindHome() (Home, error) {
	if chosen := os.Getenv("SINARIS_HOME"); chosen != "" {
		dir, err := filepath.Abs(chosen)
		return Home{Config: dir, Data: dir, Cache: filepath.Join(dir, "cache"), Worktrees: filepath.Join(dir, "worktrees")}, err
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return Home{}, noHome(err)
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return Home{}, noHome(err)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return Home{}, noHome(err)
	}
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(user, ".local", "share"))
	const name = "sinaris"
	// On macOS they stay out of "Application Support", since many builds fail in a path with a space.
	worktrees := filepath.Join(data, name, "worktrees")
	if runtime.GOOS == "darwin" {
		data = config
	}
	return Home{Config: filepath.Join(config, name), Data: filepath.Join(data, name), Cache: filepath.Join(cache, name), Worktrees: worktrees}, nil
}

// MakeData creates the data folder, closed to other users.
func (h Home) MakeData() error {
	return os.MkdirAll(h.Data, 0o700)
}

func noHome(cause error) error {
	return domain.Errorf(domain.Invalid, "there is no folder for your files: %s", cause).Next("set SINARIS_HOME")
}
