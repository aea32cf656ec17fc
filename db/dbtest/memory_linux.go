package dbtest

import (
	"golang.org/x/sys/unix"
)

// memoryFolder returns a folder that is kept in memory, if it has room for a run and lets tests run the programs that they write.
func memoryFolder() (path string, isUsable bool) {
	const (
		sharedMemory = "/dev/shm"
		neededBytes  = 3 << 30
	)
	var status unix.Statfs_t
	if err := unix.Statfs(sharedMemory, &status); err != nil {
		return "", false
	}
	freeBytes := float64(status.Bavail) * float64(status.Bsize)
	return sharedMemory, freeBytes >= neededBytes && status.Flags&(unix.ST_NOEXEC|unix.ST_RDONLY) == 0
}
