package process

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"syscall"
	"time"
)

// NoGrace has a group killed at once, with no SIGTERM first.
const NoGrace time.Duration = 0

// outputDelay is how long a command's children may keep its output open once it has ended and its grace has passed.
const outputDelay = time.Second

// RunInGroup runs a command in a process group of its own, and kills what is left of the group when the command ends.
// If ctx ends or this process dies first, the group gets SIGTERM, and SIGKILL after grace.
func RunInGroup(ctx context.Context, c Command, grace time.Duration) error {
	g, err := startGroup(ctx, c.prepare(ctx), grace)
	if err != nil {
		return err
	}
	return g.wait()
}

// group is a running command and the watchdog that leads its process group.
type group struct {
	cmd, watchdog *exec.Cmd
	grace         time.Duration
}

// watchdogScript ends its own process group once its input closes, which happens however this process dies.
func watchdogScript(grace time.Duration) string {
	if grace == NoGrace {
		return `trap '' TERM; read -r _; kill -KILL 0`
	}
	return fmt.Sprintf(`trap '' TERM; read -r _; kill -TERM 0; sleep %g; kill -KILL 0`, grace.Seconds())
}

// startGroup starts the watchdog first, so that there is no moment at which cmd runs unwatched.
func startGroup(ctx context.Context, cmd *exec.Cmd, grace time.Duration) (*group, error) {
	watchdog := exec.CommandContext(context.WithoutCancel(ctx), "/bin/sh", "-c", watchdogScript(grace))
	watchdog.Dir, watchdog.Env = "/", cmd.Env
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	watchdogInput, err := watchdog.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watchdog.Start(); err != nil {
		return nil, err
	}

	g := &group{cmd: cmd, watchdog: watchdog, grace: grace}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: watchdog.Process.Pid}
	cmd.Cancel = watchdogInput.Close
	cmd.WaitDelay = grace + outputDelay
	if err := cmd.Start(); err != nil {
		g.kill()
		return nil, err
	}
	return g, nil
}

func (g *group) wait() error {
	defer g.kill()
	err := g.cmd.Wait()
	switch {
	case errors.Is(err, exec.ErrWaitDelay):
		return nil // It ended well, and left a child that holds its output open.
	case g.grace == NoGrace && g.cmd.ProcessState != nil && g.cmd.ProcessState.Success():
		return nil // Nothing asked it to stop early, so it has finished, even if its time ran out meanwhile.
	}
	return exitError(err)
}

func (g *group) kill() {
	// The watchdog has not been waited for, so the group's id cannot be another's yet.
	_ = syscall.Kill(-g.watchdog.Process.Pid, syscall.SIGKILL)
	_ = g.watchdog.Wait() // It was killed.
}
