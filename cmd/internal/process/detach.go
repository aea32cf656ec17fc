package process

import (
	"context"
	"os/exec"
	"syscall"
)

// Detached is a program that outlives this process.
type Detached struct {
	cmd *exec.Cmd
}

// Detach starts a command in a session of its own, where neither this process's terminal nor a signal to its group reaches it.
// Its streams must be files or nil, since nothing stays to copy them.
func Detach(c Command) (Detached, error) {
	cmd := c.prepare(context.Background())
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return Detached{cmd: cmd}, cmd.Start()
}

// Wait returns how the program ended. It is for one that has turned out not to stay.
func (d Detached) Wait() error {
	return exitError(d.cmd.Wait())
}
