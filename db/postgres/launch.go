package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	pollInterval = 10 * time.Millisecond
	// readyTimeout leaves room for recovery after a crash.
	readyTimeout = 5 * time.Minute
	logTailLines = 5
)

// initialise creates the cluster beside its final place, so an interrupted run leaves nothing half made.
func (c *Cluster) initialise(ctx context.Context) error {
	c.options.Log.InfoContext(ctx, "creating the private database", "postgres", c.program.major, "folder", c.options.Dir)
	folder, err := takeFolder(ctx, c.options.Dir)
	if err != nil {
		return err
	}
	defer folder.Close()

	const unfinished = "data.new"
	if err := os.RemoveAll(filepath.Join(c.options.Dir, unfinished)); err != nil {
		return fmt.Errorf("clear an unfinished database: %w", err)
	}
	initdb, err := c.run(folder, "initdb", "--pgdata", c.inFolder(unfinished), "--username", role, "--auth", "trust",
		"--encoding", "UTF8", "--locale", "C", "--lc-ctype", unicodeLocale, "--no-instructions")
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		initdb.end(syscall.SIGTERM)
		return ctx.Err()
	case <-initdb.exited:
	}
	if !initdb.cmd.ProcessState.Success() {
		return c.failure("initdb")
	}
	return os.Rename(filepath.Join(c.options.Dir, unfinished), filepath.Join(c.options.Dir, "data"))
}

// launch starts the server and waits until it takes connections.
func (c *Cluster) launch(ctx context.Context) (*process, error) {
	folder, err := takeFolder(ctx, c.options.Dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()

	// The lock shows these to be stale. Postgres would refuse to start if their pid had been reused.
	pidFiles := []string{filepath.Join(c.options.Dir, "data", "postmaster.pid"), filepath.Join(c.socketDir, socketName+".lock")}
	for _, path := range pidFiles {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("remove a stale pid file: %w", err)
		}
	}

	arguments := []string{"-D", c.inFolder("data"), "-k", c.socketDir, "-p", "5432", "-c", "listen_addresses="}
	for _, setting := range c.options.Settings {
		arguments = append(arguments, "-c", setting)
	}
	server, err := c.run(folder, "postgres", arguments...)
	if err != nil {
		return nil, err
	}
	if err := c.awaitReady(ctx, server); err != nil {
		server.end(syscall.SIGINT)
		return nil, err
	}
	return server, nil
}

func (c *Cluster) awaitReady(ctx context.Context, server *process) error {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	for {
		conn, err := pgconn.Connect(ctx, c.URL("postgres"))
		if err == nil {
			return conn.Close(ctx)
		}
		select {
		case <-server.exited:
			return c.failure("postgres")
		case <-ctx.Done():
			return fmt.Errorf("wait for Postgres (see %s): %w", c.logPath(), err)
		case <-time.After(pollInterval):
		}
	}
}

// inFolder returns the path by which the cluster's programs reach name in its folder.
func (c *Cluster) inFolder(name string) string {
	if c.account.isOther() && runtime.GOOS == "linux" {
		return "/proc/self/fd/3/" + name
	}
	return filepath.Join(c.options.Dir, name)
}

// run starts one of Postgres's programs, with the locked folder as its descriptor 3.
func (c *Cluster) run(folder *os.File, program string, arguments ...string) (*process, error) {
	log, err := os.OpenFile(c.logPath(), os.O_WRONLY|os.O_CREATE|os.O_APPEND|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, fmt.Errorf("open the database's log: %w", err)
	}
	defer log.Close()

	cmd := c.account.command(filepath.Join(c.program.bin, program), arguments...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.ExtraFiles = []*os.File{folder}
	return startProcess(cmd)
}

func (c *Cluster) logPath() string {
	return filepath.Join(c.options.Dir, "postgres.log")
}

func (c *Cluster) failure(program string) error {
	log, err := os.ReadFile(c.logPath())
	if err != nil {
		return fmt.Errorf("%s failed: %w", program, err)
	}
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	tail := lines[max(0, len(lines)-logTailLines):]
	return fmt.Errorf("%s failed; %s ends with:\n%s", program, c.logPath(), strings.Join(tail, "\n"))
}

type process struct {
	cmd    *exec.Cmd
	exited chan struct{}
}

func startProcess(cmd *exec.Cmd) (*process, error) {
	p := &process{cmd: cmd, exited: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends, so keep that thread.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.exited)
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // Callers read cmd.ProcessState.
		}
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("start %s: %w", cmd.Path, err)
	}
	return p, nil
}

func (p *process) end(signal syscall.Signal) {
	_ = p.cmd.Process.Signal(signal) // Fails only if it has exited already.
	<-p.exited
}
