package hub

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/db/postgres"
	"github.com/sinaris/sinaris/domain"
)

const (
	pollInterval = 10 * time.Millisecond
	stopTimeout  = 2 * time.Minute
)

// ErrRunning says that the home's Hub is running, or starting, in another process.
var ErrRunning = errors.New("the Hub is already running")

// Presence describes a Hub that takes requests.
type Presence struct {
	// URL is its address from this machine.
	URL     string `json:"url"`
	PID     int    `json:"pid"`
	Version string `json:"version"`
}

func lockPath(home config.Home) string     { return filepath.Join(home.Data, "hub.lock") }
func presencePath(home config.Home) string { return filepath.Join(home.Data, "hub.json") }
func postgresDir(home config.Home) string  { return filepath.Join(home.Data, "postgres") }

// LogPath is where a detached Hub writes its log.
func LogPath(home config.Home) string { return filepath.Join(home.Data, "hub.log") }

// claimHome takes the home's lock until the file is closed. The process must not open that file again:
// closing any descriptor of it drops a POSIX lock.
func claimHome(home config.Home) (*os.File, error) {
	if err := home.MakeData(); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(lockPath(home), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	err = syscall.FcntlFlock(file.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_WRLCK})
	if errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EACCES) {
		err = ErrRunning
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// lockHolder asks the kernel who holds the home's lock, without taking it. The pid is 0 for a process in another namespace.
func lockHolder(home config.Home) (pid int, held bool, err error) {
	file, err := os.Open(lockPath(home))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, false, nil
	}
	if err != nil {
		return 0, false, err
	}
	defer file.Close()
	lock := syscall.Flock_t{Type: syscall.F_WRLCK}
	if err := syscall.FcntlFlock(file.Fd(), syscall.F_GETLK, &lock); err != nil {
		return 0, false, fmt.Errorf("test %s: %w", file.Name(), err)
	}
	return int(lock.Pid), lock.Type != syscall.F_UNLCK, nil
}

func writePresence(home config.Home, presence Presence) error {
	content, err := json.Marshal(presence)
	if err != nil {
		return err
	}
	return renameio.WriteFile(presencePath(home), content, 0o600)
}

func removePresence(home config.Home) error {
	if err := os.Remove(presencePath(home)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Find returns the home's running Hub. If one is starting or stopping, it waits to see how that ends.
func Find(ctx context.Context, home config.Home) (Presence, error) {
	for {
		pid, held, err := lockHolder(home)
		if err != nil {
			return Presence{}, err
		}
		if !held {
			return Presence{}, domain.Errorf(domain.HubUnreachable, "no Hub is running").Next("start one with `sinaris hub --detach`")
		}
		var presence Presence
		content, err := os.ReadFile(presencePath(home))
		if err == nil && json.Unmarshal(content, &presence) == nil && (presence.PID == pid || pid == 0) {
			return presence, nil
		}
		select {
		case <-ctx.Done():
			return Presence{}, domain.Errorf(domain.HubUnreachable, "the Hub, process %d, is still starting or stopping", pid).
				Next("try again; a detached Hub logs to %s", LogPath(home))
		case <-time.After(pollInterval):
		}
	}
}

// Stop ends the home's Hub and waits for it, and reports whether one was running.
// It also ends a Postgres that a killed Hub left behind.
func Stop(ctx context.Context, home config.Home) (wasRunning bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	if err := home.MakeData(); err != nil {
		return false, err
	}
	// Stops take turns, because one holds the home's lock to clear up, and another would take it for the Hub.
	turn := flock.New(filepath.Join(home.Data, "stop.lock"))
	if _, err := turn.TryLockContext(ctx, pollInterval); err != nil {
		return false, err
	}
	defer turn.Close()
	for {
		if wasRunning, err := stop(ctx, home); !errors.Is(err, ErrRunning) {
			return wasRunning, err
		}
	}
}

// stop returns [ErrRunning] if a Hub starts meanwhile.
func stop(ctx context.Context, home config.Home) (wasRunning bool, err error) {
	pid, wasRunning, err := lockHolder(home)
	switch {
	case err != nil:
		return false, err
	case wasRunning && pid <= 0:
		return true, domain.Errorf(domain.Invalid, "the Hub runs in another container").Next("stop it there")
	case wasRunning:
		return true, terminate(ctx, home, pid)
	}
	lock, err := claimHome(home)
	if err != nil {
		return false, err
	}
	defer lock.Close()
	return false, postgres.StopLeftover(ctx, postgresDir(home))
}

func terminate(ctx context.Context, home config.Home, pid int) error {
	if err := process.Terminate(pid); err != nil {
		return fmt.Errorf("signal the Hub: %w", err)
	}
	for {
		present, held, err := lockHolder(home)
		if err != nil || !held || present != pid {
			return err
		}
		select {
		case <-ctx.Done():
			return domain.Errorf(domain.Timeout, "the Hub, process %d, has not stopped", pid).Next("see %s", LogPath(home))
		case <-time.After(pollInterval):
		}
	}
}
