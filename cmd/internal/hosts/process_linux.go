package hosts

import (
	"cmp"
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
func lookUp(pid int) (process Process, parent int, err error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if len(fields) <= startField || fields[stateField] == "Z" {
		return Process{}, 0, cmp.Or(err, os.ErrProcessDone)
	}
	parent, parentErr := strconv.Atoi(fields[parentField])
	start, startErr := strconv.ParseInt(fields[startField], 10, 64)
	return Process{PID: pid, Start: start}, parent, cmp.Or(parentErr, startErr)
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
