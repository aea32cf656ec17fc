package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/process"
)

// toolVariables returns all that is passed on from the caller: the PATH and the tools' folders. It also tells the tools to download nothing.
func toolVariables(ctx context.Context) ([]string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	variables := []string{
		"PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1",
		"GOPROXY=off", "GOTOOLCHAIN=local", "CARGO_NET_OFFLINE=true", "npm_config_offline=true", "npm_config_update_notifier=false",
	}
	for name, usual := range map[string]string{"RUSTUP_HOME": ".rustup", "CARGO_HOME": ".cargo", "PYENV_ROOT": ".pyenv"} {
		folder := os.Getenv(name)
		if folder == "" {
			folder = filepath.Join(home, usual)
		}
		variables = append(variables, name+"="+folder)
	}
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		value, err := process.Output(ctx, process.Command{Program: "go", Args: []string{"env", name}, Stderr: os.Stderr})
		if err != nil {
			return nil, err
		}
		variables = append(variables, name+"="+strings.TrimSpace(string(value)))
	}
	return variables, nil
}

// environment returns the whole environment of a command whose home and temporary files are in a folder.
func (b *bench) environment(folder string) []string {
	return slices.Concat(b.variables, []string{"HOME=" + filepath.Join(folder, "home"), "TMPDIR=" + filepath.Join(folder, "tmp")})
}
