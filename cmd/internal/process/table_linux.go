package process

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// The places of some fields of /proc/PID/stat, counted from the one after the program's name.
const (
	stateField  = 0
	parentField = 1
	startField  = 19
)

// lookUp fails for a process that has ended, even if no one has waited for it.
func lookUp(pid int) (id ID, parent int, err error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return ID{}, 0, err
	}
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= startField || fields[stateField] == "Z" {
		return ID{}, 0, os.ErrProcessDone
	}
	if parent, err = strconv.Atoi(fields[parentField]); err != nil {
		return ID{}, 0, err
	}
	start, err := strconv.ParseInt(fields[startField], 10, 64)
	return ID{PID: pid, Start: start}, parent, err
}

// argumentsOf is of no use for a process that may not be looked at.
func argumentsOf(pid int) []string {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return strings.Split(string(line), "\x00")
}

func environmentOf(pid int) []string {
	variables, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return strings.Split(string(variables), "\x00")
}

func allProcessIDs() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// WorkingIn returns a process whose working folder is in a folder, of those that may be looked at. The folder's path has no links in it.
func WorkingIn(_ context.Context, folder string) (pid int, isFound bool) {
	for _, pid := range allProcessIDs() {
		if dir, err := os.Readlink(fmt.Sprintf("/proc/%d/cwd", pid)); err == nil && strings.HasPrefix(dir+"/", folder+"/") {
			return pid, true
		}
	}
	return 0, false
}
