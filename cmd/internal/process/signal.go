package process

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// Interruptible returns a context that ends when this process is told to stop: by Ctrl-C, SIGTERM or, unless it runs under nohup, a hangup.
// Such a signal does not reach a command in a group of its own, so run that under this context.
func Interruptible(ctx context.Context) (_ context.Context, stop func()) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(ctx, signals...)
}

// Terminate asks a process to stop, and does not wait for it. It is no failure if the process has gone.
func Terminate(pid int) error {
	if err := syscall.Kill(pid, syscall.SIGTERM); err != nil && !errors.Is(err, syscall.ESRCH) {
		return err
	}
	return nil
}

// KillMarked kills the processes that were started with a variable, given as NAME=VALUE. It reaches those that have left their group.
func KillMarked(variable string) {
	// One that is forking may leave a child for the next round.
	const rounds = 5
	for range rounds {
		marked := withVariable(variable)
		if len(marked) == 0 {
			return
		}
		for _, id := range marked {
			_ = syscall.Kill(id.PID, syscall.SIGKILL) // It may have ended by itself.
		}
		time.Sleep(10 * time.Millisecond)
	}
}
