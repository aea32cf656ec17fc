package process

import (
	"bytes"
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
