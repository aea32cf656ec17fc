package runner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/sinaris/sinaris/assets"
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
)

const mostSlots = 64

// Settings are what the user lets a runner do. They come from one file of the user's own, never from a checkout or a Hub.
type Settings struct {
	Concurrency int                         `toml:"concurrency"`
	TimeLimit   duration                    `toml:"time_limit"`
	Wakers      []string                    `toml:"wakers"`
	Hosts       map[agent.Host]HostSettings `toml:"hosts"`
}

// HostSettings are how one host is run.
type HostSettings struct {
	Program   string   `toml:"program"`
	Arguments []string `toml:"arguments"`
}

type duration struct{ time.Duration }

func (d *duration) UnmarshalText(text []byte) (err error) {
	if d.Duration, err = time.ParseDuration(string(text)); err != nil {
		return errors.New(`time_limit needs a unit and quotes, such as "20m"`)
	}
	return nil
}

// SettingsPath returns the file that holds a user's settings.
func SettingsPath(home config.Home) string {
	return filepath.Join(home.Config, "runner.toml")
}

// LoadSettings reads them. With no file, hosts are given no permission beyond their own settings.
func LoadSettings(home config.Home) (Settings, error) {
	settings, path := Settings{Concurrency: 2, TimeLimit: duration{time.Hour}}, SettingsPath(home)
	if err := config.ReadTOML(path, &settings); err != nil {
		return settings, err
	}
	if err := settings.check(); err != nil {
		return settings, domain.Errorf(domain.Invalid, "%s cannot be used: %s", path, err).Next("mend it, or delete it and run `sinaris init` for a new one")
	}
	return settings, nil
}

func (s Settings) check() error {
	for host := range s.Hosts {
		if !slices.Contains(agent.Hosts(), host) {
			return domain.Errorf(domain.Invalid, "there is no host %q, only %v", host, agent.Hosts())
		}
	}
	if s.Concurrency < 1 || s.Concurrency > mostSlots || s.TimeLimit.Duration < time.Second {
		return domain.Errorf(domain.Invalid, `concurrency must be from 1 to %d, and time_limit at least "1s"`, mostSlots)
	}
	return nil
}

func (s Settings) program(host agent.Host) (string, error) {
	return process.Find(cmp.Or(s.Hosts[host].Program, hosts.ProgramOf(host)))
}

// CheckPrograms refuses a program that is named and not there.
func (s Settings) CheckPrograms() error {
	for _, host := range agent.Hosts() {
		if _, err := s.program(host); err != nil && s.Hosts[host].Program != "" {
			return domain.Errorf(domain.Invalid, "hosts.%s.program cannot be run: %s", host, err).Next("mend it in runner.toml")
		}
	}
	return nil
}

// untilSettingsChange returns a context that ends when the user's file does, so that a wait for orders starts afresh.
func untilSettingsChange(ctx context.Context, home config.Home) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	read := func() string {
		content, _ := os.ReadFile(SettingsPath(home)) // One that is gone has changed too.
		return string(content)
	}
	go func(before string) {
		defer cancel()
		for work.Pause(ctx, scanInterval) == nil && read() == before {
			continue
		}
	}(read())
	return ctx, cancel
}

// installed returns the hosts whose programs are there.
func (s Settings) installed() []agent.Host {
	return slices.DeleteFunc(agent.Hosts(), func(host agent.Host) bool {
		_, err := s.program(host)
		return err != nil
	})
}

// WriteFirstSettings gives a user who has no settings ones that let a woken agent edit files and use sinaris. It reports whether it did.
func WriteFirstSettings(home config.Home) (isWritten bool, err error) {
	if _, err := os.Lstat(SettingsPath(home)); !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	policyPath := filepath.Join(home.Config, "gemini-policy.toml")
	settings, err := assets.Agents.ReadFile("hosts/runner.toml")
	if err != nil {
		return false, err
	}
	policy, err := assets.Agents.ReadFile("hosts/gemini-policy.toml")
	if err != nil {
		return false, err
	}
	if err := os.MkdirAll(home.Config, 0o700); err != nil {
		return false, err
	}
	if _, err := os.Lstat(policyPath); err != nil {
		if err := os.WriteFile(policyPath, policy, 0o600); err != nil {
			return false, err
		}
	}
	settings = bytes.Replace(settings, []byte(`"gemini-policy.toml"`), []byte(strconv.Quote(policyPath)), 1)
	return true, os.WriteFile(SettingsPath(home), settings, 0o600)
}
