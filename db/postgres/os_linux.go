package postgres

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// unicodeLocale makes search fold the case of letters beyond ASCII.
const unicodeLocale = "C.UTF-8"

func peerPID(socket int) (int, error) {
	peer, err := unix.GetsockoptUcred(socket, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, err
	}
	return int(peer.Pid), nil
}

// childAttributes keep Ctrl-C from reaching Postgres before the Hub has drained, and stop it if the Hub is killed.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGINT}
}
