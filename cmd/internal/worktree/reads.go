package worktree

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sinaris/sinaris/cmd/internal/repo"
)

// Which files a set-up depends on is told by the times at which they were last read, so that it holds for any tool.
// Linux and macOS note a read by default if the last one was no later than the file's last change.

// clockStep is more than the time between two steps of the clock that stamps files.
const clockStep = 15 * time.Millisecond

// watchReads returns the tracked files and their folders that were read while run ran, in order. It returns nil if the disk does not tell.
func watchReads(ctx context.Context, t Tree, run func() error) ([]string, error) {
	output, err := t.whole().Git(ctx, "ls-files", "-z")
	if err != nil {
		return nil, err
	}
	before, isTouched := map[string]unix.Timespec{}, false
	for _, file := range repo.Records(output) {
		for name := file; !hasKey(before, name); name = path.Dir(name) {
			readAt, wasReset := awaitRead(filepath.Join(t.Top(), name))
			before[name], isTouched = readAt, isTouched || (wasReset && name == file)
		}
	}
	if !notesReads(t.slot) {
		return nil, run()
	}
	if err := run(); err != nil {
		return nil, err
	}
	read := []string{}
	for name, readAt := range before {
		var now unix.Stat_t
		if unix.Stat(filepath.Join(t.Top(), name), &now) != nil || now.Atim != readAt {
			read = append(read, name)
		}
	}
	slices.Sort(read)
	if isTouched {
		// Git would otherwise read each file whose time was reset at every command. What differs shows in the next survey.
		_, _ = t.whole().Git(ctx, "update-index", "-q", "--refresh")
	}
	return read, nil
}

func hasKey[V any](m map[string]V, key string) bool {
	_, has := m[key]
	return has
}

// awaitRead sees to it that the next read of a file is noted, and returns the time that it has until then.
func awaitRead(file string) (readAt unix.Timespec, wasReset bool) {
	var now unix.Stat_t
	if unix.Stat(file, &now) != nil || now.Atim.Nano() < now.Mtim.Nano() {
		return now.Atim, false
	}
	// On Linux equal times will do, and a file that is left alone stays known to git's index.
	if now.Atim == now.Mtim && runtime.GOOS == "linux" {
		return now.Atim, false
	}
	if os.Chtimes(file, time.Unix(0, 0), time.Time{}) != nil {
		return unix.Timespec{Sec: -1}, false // It counts as read.
	}
	return unix.Timespec{}, true
}

// notesReads tries whether the disk notes the reading of a file and of a folder. It also lets the clock move on from the files that git has just written.
func notesReads(s slot) bool {
	folder, err := os.MkdirTemp(filepath.Dir(s.file("")), "probe-")
	if err != nil {
		return false
	}
	defer os.RemoveAll(folder)
	file := filepath.Join(folder, "file")
	if os.WriteFile(file, []byte("x"), 0o600) != nil {
		return false
	}
	fileReadAt, _ := awaitRead(file)
	folderReadAt, _ := awaitRead(folder)
	time.Sleep(clockStep)
	_, _ = os.ReadFile(file) // A read that fails is not noted.
	_, _ = os.ReadDir(folder)
	var ofFile, ofFolder unix.Stat_t
	return unix.Stat(file, &ofFile) == nil && unix.Stat(folder, &ofFolder) == nil && ofFile.Atim != fileReadAt && ofFolder.Atim != folderReadAt
}
