package process

import (
	"context"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	zombie = 5
	// countBytes is the size of the number that kern.procargs2 starts with.
	countBytes = 4
)

// lookUp fails for a process that has ended, even if no one has waited for it.
func lookUp(pid int) (id ID, parent int, err error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return ID{}, 0, err
	}
	if info.Proc.P_stat == zombie {
		return ID{}, 0, os.ErrProcessDone
	}
	return ID{PID: pid, Start: info.Proc.P_starttime.Nano()}, int(info.Eproc.Ppid), nil
}

// argumentsOf returns the program's path, its arguments and its environment; or nothing, if it may not be looked at.
func argumentsOf(pid int) []string {
	raw, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(raw) < countBytes {
		return nil
	}
	return strings.FieldsFunc(string(raw[countBytes:]), func(r rune) bool { return r == 0 })
}

func environmentOf(pid int) []string {
	return argumentsOf(pid)
}

func allProcessIDs() (pids []int) {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for i := range all {
		pids = append(pids, int(all[i].Proc.P_pid))
	}
	return pids
}

// WorkingIn returns a process whose working folder is in a folder, of those that may be looked at. The folder's path has no links in it.
func WorkingIn(ctx context.Context, folder string) (pid int, isFound bool) {
	listed, _ := Output(ctx, Command{Program: "/usr/sbin/lsof", Args: []string{"-w", "-d", "cwd", "-F", "pn"}}) // It fails if it may not see them all.
	for line := range strings.SplitSeq(string(listed), "\n") {
		if number, isProcess := strings.CutPrefix(line, "p"); isProcess {
			pid, _ = strconv.Atoi(number)
		} else if strings.HasPrefix(line+"/", "n"+folder+"/") {
			return pid, true
		}
	}
	return 0, false
}
