package postgres

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// unicodeLocale makes search fold the case of letters beyond ASCII.
const unicodeLocale = "en_US.UTF-8"

func peerPID(socket int) (int, error) {
	return unix.GetsockoptInt(socket, unix.SOL_LOCAL, unix.LOCAL_PEERPID)
}

// childAttributes keep Ctrl-C from reaching Postgres before the Hub has drained.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true}
}
