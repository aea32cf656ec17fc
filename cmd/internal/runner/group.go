package runner

import (
	"context"
	"os/exec"
	"syscall"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/hosts"
)

// watchdog leads a process group, and ends it once its input closes. That happens however the runner dies.
const watchdog = `trap '' TERM; read -r _; kill -TERM 0; sleep 3; kill -KILL 0`

// lingering is longer than the watchdog's sleep. It bounds the wait for output that some process outside the group holds open.
const lingering = 5 * time.Second

// markOf returns the variable that everything started for a wake inherits.
func markOf(wake uuid.UUID) string {
	return "SINARIS_WAKE=" + wake.String()
}

// runInGroup runs cmd, which was made with the context ctx, and ends its process group when it ends, when ctx does, or when this process does.
func runInGroup(ctx context.Context, cmd *exec.Cmd) error {
	leader := exec.CommandContext(context.WithoutCancel(ctx), "/bin/sh", "-c", watchdog)
	leader.Env, leader.Dir, leader.SysProcAttr = cmd.Env, "/", &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := leader.StdinPipe()
	if err != nil {
		return err
	}
	if err := leader.Start(); err != nil {
		return err
	}
	defer func() {
		// The leader has not been waited for, so the group's id cannot be another's yet.
		_ = syscall.Kill(-leader.Process.Pid, syscall.SIGKILL)
		_ = leader.Wait() // It was killed.
	}()
	cmd.SysProcAttr, cmd.Cancel, cmd.WaitDelay = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}, lifeline.Close, lingering
	return cmd.Run()
}

// endStragglers kills what a wake that was cut short has left outside its group, as hosts put their tools' commands.
func endStragglers(wake uuid.UUID) {
	// One that is forking may leave a child for the next round.
	const rounds = 5
	for range rounds {
		left := hosts.WithVariable(markOf(wake))
		if len(left) == 0 {
			return
		}
		for _, process := range left {
			_ = syscall.Kill(process.PID, syscall.SIGKILL) // It may have ended by itself.
		}
		time.Sleep(10 * time.Millisecond)
	}
}
