package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	role = "sinaris"
	// socketParent is not the user's TMPDIR, which can be too long for a socket's path.
	socketParent = "/tmp"
	socketName   = ".s.PGSQL.5432"
	restartDelay = time.Second
)

// Options say where a cluster lives and how it runs.
type Options struct {
	// Dir holds the cluster. It is made on first use.
	Dir string
	// Programs says where to find Postgres.
	Programs Programs
	// Settings are further server settings, each as name=value.
	Settings []string
	Log      *slog.Logger
}

// Cluster is a running private Postgres. If its server dies, it is started again.
type Cluster struct {
	options   Options
	account   account
	program   installation
	socketDir string
	stop      context.CancelFunc
	stopped   chan struct{}
}

// Start runs the cluster in options.Dir, creating it if need be, and returns once it takes connections.
// A server left over from an earlier run is stopped first, so callers must not share a Dir.
func Start(ctx context.Context, options Options) (*Cluster, error) {
	account, err := serverAccount()
	if err != nil {
		return nil, err
	}
	c := &Cluster{options: options, account: account, stopped: make(chan struct{})}
	if err := c.prepare(ctx); err != nil {
		return nil, err
	}
	running, err := c.launch(ctx)
	if err != nil {
		return nil, errors.Join(err, removeSocketDir(options.Dir))
	}
	var supervising context.Context
	supervising, c.stop = context.WithCancel(context.WithoutCancel(ctx))
	go c.supervise(supervising, running)
	return c, nil
}

// URL returns the address of one of the cluster's databases. The database "postgres" always exists.
// It sets every parameter that a PG* variable in the user's environment could otherwise redirect.
func (c *Cluster) URL(database string) string {
	return urlOf(c.socketDir, database)
}

// RunningURL is [Cluster.URL] for the cluster that another process runs in dir.
func RunningURL(dir, database string) (string, error) {
	socketDir, err := os.Readlink(socketLink(dir))
	return urlOf(socketDir, database), err
}

// Exists reports whether dir holds a cluster.
func Exists(dir string) bool {
	major, err := storedMajor(dir)
	return err != nil || major != anyMajor
}

func urlOf(socketDir, database string) string {
	parameters := url.Values{
		"host": {socketDir}, "port": {"5432"}, "user": {role}, "sslmode": {"disable"}, "options": {""},
	}
	return "postgres:///" + database + "?" + parameters.Encode()
}

// Stop shuts the server down cleanly and waits for it.
func (c *Cluster) Stop() error {
	c.stop()
	<-c.stopped
	return removeSocketDir(c.options.Dir)
}

// StopLeftover stops the server that a killed process left running in dir, if there is one.
func StopLeftover(ctx context.Context, dir string) error {
	folder, err := takeFolder(ctx, dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer folder.Close()
	return removeSocketDir(dir)
}

func (c *Cluster) prepare(ctx context.Context) error {
	dir := c.options.Dir
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("make the database's folder: %w", err)
	}
	if err := c.account.give(dir); err != nil {
		return err
	}
	if err := StopLeftover(ctx, dir); err != nil {
		return err
	}

	major, err := storedMajor(dir)
	if err != nil {
		return err
	}
	if c.program, err = c.options.Programs.find(ctx, c.account, major, c.options.Log); err != nil {
		return err
	}
	if major == anyMajor {
		if err := c.initialise(ctx); err != nil {
			return err
		}
	} else if c.program.major != major {
		return &OtherMajorError{Dir: dir, Stored: major, Installed: c.program.major}
	}
	return c.makeSocketDir()
}

func (c *Cluster) makeSocketDir() error {
	var err error
	if c.socketDir, err = os.MkdirTemp(socketParent, "sinaris-postgres-"); err != nil {
		return fmt.Errorf("make the database's socket folder: %w", err)
	}
	if err := c.account.give(c.socketDir); err != nil {
		return err
	}
	return os.Symlink(c.socketDir, socketLink(c.options.Dir))
}

// socketLink is how a later process finds the socket of a server that outlived its Hub.
func socketLink(dir string) string {
	return filepath.Join(dir, "socket")
}

func removeSocketDir(dir string) error {
	socketDir, err := os.Readlink(socketLink(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("find the database's socket folder: %w", err)
	}
	// Only what Postgres puts there, and best effort: a reboot may have cleared it already.
	for _, name := range []string{socketName, socketName + ".lock", ""} {
		_ = os.Remove(filepath.Join(socketDir, name))
	}
	return os.Remove(socketLink(dir))
}

// storedMajor returns the version that made the cluster in dir, or anyMajor if there is none yet.
func storedMajor(dir string) (int, error) {
	path := filepath.Join(dir, "data", "PG_VERSION")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return anyMajor, nil
	}
	if err != nil {
		return 0, fmt.Errorf("read the database's version: %w", err)
	}
	first, _, _ := strings.Cut(strings.TrimSpace(string(text)), ".")
	major, err := strconv.Atoi(first)
	if err != nil {
		return 0, fmt.Errorf("%s does not hold a version number", path)
	}
	return major, nil
}

func (c *Cluster) supervise(ctx context.Context, running *process) {
	defer close(c.stopped)
	for {
		select {
		case <-ctx.Done():
			running.end(syscall.SIGINT) // Postgres's fast shutdown.
			return
		case <-running.exited:
		}
		c.options.Log.WarnContext(ctx, "Postgres stopped; starting it again", "log", c.logPath())
		select {
		case <-ctx.Done():
			return
		case <-time.After(restartDelay):
		}
		// Something that cleans /tmp may be why it stopped. If the folder is still there, this changes nothing.
		if os.Mkdir(c.socketDir, 0o700) == nil {
			_ = c.account.give(c.socketDir) // The launch reports what follows from a failure.
		}
		next, err := c.launch(ctx)
		if err != nil {
			c.options.Log.ErrorContext(ctx, "Postgres did not start", "cause", err)
			continue
		}
		running = next
	}
}
