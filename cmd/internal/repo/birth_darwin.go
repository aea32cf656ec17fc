package repo

import (
	"time"

	"golang.org/x/sys/unix"
)

func madeAt(file string) (_ time.Time, isKnown bool) {
	var stat unix.Stat_t
	err := unix.Lstat(file, &stat)
	return time.Unix(stat.Btim.Unix()), err == nil
}
