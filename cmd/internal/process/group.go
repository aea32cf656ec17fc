package process

import (
	"context"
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

// group is a running command, which leads its process group, and the watchdog that ends that group if this process cannot.
type group struct {
	cmd, watchdog *exec.Cmd
	grace         time.Duration
}

// watchdogScript reads a group's id, and ends that group once its input closes, which happens however this process dies.
func watchdogScript(grace time.Duration) string {
	const await = `trap '' TERM HUP INT; read -r group || exit; read -r _; `
	if grace == NoGrace {
		return await + `kill -KILL -"$group"`
	}
	return await + fmt.Sprintf(`kill -TERM -"$group"; sleep %g; kill -KILL -"$group"`, grace.Seconds())
}

// startGroup has cmd lead its group, as a shell would. So one that makes itself a leader, as `timeout` does, stays in it.
func startGroup(ctx context.Context, cmd *exec.Cmd, grace time.Duration) (*group, error) {
	watchdog := exec.CommandContext(context.WithoutCancel(ctx), "/bin/sh", "-c", watchdogScript(grace))
	watchdog.Dir, watchdog.Env = "/", []string{"PATH=/usr/bin:/bin"}
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	watchdogInput, err := watchdog.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watchdog.Start(); err != nil {
		return nil, err
	}
	g := &group{cmd: cmd, watchdog: watchdog, grace: grace}
	told := make(chan struct{})
	defer close(told)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error {
		<-told
		return watchdogInput.Close()
	}
	cmd.WaitDelay = grace + outputDelay
	if err := cmd.Start(); err != nil {
		g.kill()
		return nil, err
	}
	_, _ = fmt.Fprintln(watchdogInput, cmd.Process.Pid) // If someone has killed the watchdog, the group is still ended from here.
	return g, nil
}

func (g *group) wait() error {
	defer g.kill()
	err := g.cmd.Wait()
	if g.grace == NoGrace && g.cmd.ProcessState != nil && g.cmd.ProcessState.Success() {
		return nil // Nothing asked it to stop early, so it has finished, even if its time ran out meanwhile.
	}
	return exitError(err)
}

func (g *group) kill() {
	if g.cmd.Process != nil {
		_ = syscall.Kill(-g.cmd.Process.Pid, syscall.SIGKILL) // It may be empty by now.
	}
	_ = syscall.Kill(-g.watchdog.Process.Pid, syscall.SIGKILL)
	_ = g.watchdog.Wait() // It was killed.
}
