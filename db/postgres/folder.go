package postgres

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const leftoverTimeout = time.Minute

// takeFolder opens and locks the cluster's folder. If an earlier server still holds it,
// that server is asked to stop, and awaited.
func takeFolder(ctx context.Context, dir string) (*os.File, error) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil, fmt.Errorf("open the database's folder: %w", err)
	}
	if err := awaitLock(ctx, folder); err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	return folder, nil
}

func awaitLock(ctx context.Context, folder *os.File) error {
	ctx, cancel := context.WithTimeout(ctx, leftoverTimeout)
	defer cancel()
	asked := false
	for {
		err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return nil
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return fmt.Errorf("lock %s: %w", folder.Name(), err)
		}
		// A server that is still starting, or already stopping, has no socket to answer on.
		asked = asked || askToStop(ctx, folder.Name()) == nil
		select {
		case <-ctx.Done():
			return fmt.Errorf("an earlier Postgres still uses %s: %w", folder.Name(), ctx.Err())
		case <-time.After(pollInterval):
		}
	}
}

// askToStop signals the process that listens on the cluster's socket, as the kernel names it.
func askToStop(ctx context.Context, dir string) error {
	socketDir, err := os.Readlink(socketLink(dir))
	if err != nil {
		return err
	}
	var dialer net.Dialer
	conn, err := dialer.DialContext(ctx, "unix", filepath.Join(socketDir, socketName))
	if err != nil {
		return err
	}
	defer conn.Close()
	socket, err := conn.(*net.UnixConn).File()
	if err != nil {
		return err
	}
	defer socket.Close()

	pid, err := peerPID(int(socket.Fd()))
	if err != nil {
		return err
	}
	if pid <= 0 {
		return errors.New("the server runs in another pid namespace")
	}
	return syscall.Kill(pid, syscall.SIGINT)
}
