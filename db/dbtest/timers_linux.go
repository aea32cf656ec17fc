package dbtest

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// loosenTimers lets the timers of this process, and of those that it starts, fire up to a millisecond late.
// The monitor in each Go process would otherwise interrupt the others every few dozen microseconds.
func loosenTimers() {
	// With cgo this is refused, and the tests only take longer.
	_, _, _ = syscall.AllThreadsSyscall(unix.SYS_PRCTL, unix.PR_SET_TIMERSLACK, uintptr(time.Millisecond), 0)
}
