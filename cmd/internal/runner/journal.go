package runner

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain/activation"
)

const entrySuffix = ".wake"

// journal is the folder that notes one workspace's wakes, from before each begins until the Hub has its report.
type journal string

// entry is the note of one wake. Its runner keeps it locked, so one that can be locked has been left to whoever does.
type entry struct {
	id   uuid.UUID
	path string
	lock *flock.Flock
}

func (j journal) entry(id uuid.UUID) entry {
	path := filepath.Join(string(j), id.String()+entrySuffix)
	return entry{id, path, flock.New(path)}
}

// open starts the note of a new wake.
func (j journal) open(id uuid.UUID) (entry, error) {
	e := j.entry(id)
	if err := os.MkdirAll(string(j), 0o700); err != nil {
		return e, err
	}
	// It is locked before it has its name, or another runner could take it for one that was left.
	draft := e.path + ".new"
	e.lock = flock.New(draft)
	if err := e.lock.Lock(); err != nil {
		return e, err
	}
	return e, os.Rename(draft, e.path)
}

// ids returns every wake that is noted.
func (j journal) ids() (ids []uuid.UUID) {
	files, _ := os.ReadDir(string(j)) // There is none before the first wake.
	for _, file := range files {
		name, isEntry := strings.CutSuffix(file.Name(), entrySuffix)
		if id, err := uuid.Parse(name); err == nil && isEntry {
			ids = append(ids, id)
		}
	}
	return ids
}

// adopt takes a entry that no runner holds.
func (j journal) adopt(id uuid.UUID) (e entry, isAdopted bool) {
	e = j.entry(id)
	e.lock = flock.New(e.path, flock.SetFlag(os.O_RDONLY))
	isAdopted, _ = e.lock.TryLock() // One that is gone has been settled.
	return e, isAdopted
}

func (e entry) reportPath() string { return e.path + ".report" }
func (e entry) usagePath() string  { return e.path + ".usage" }

func (e entry) keep(report activation.Report) error {
	content, err := json.Marshal(report)
	if err != nil {
		return err
	}
	return renameio.WriteFile(e.reportPath(), content, 0o600)
}

// report returns how the wake ended, if its runner lived to see that.
func (e entry) report() (report activation.Report, isKept bool) {
	content, err := os.ReadFile(e.reportPath())
	return report, err == nil && json.Unmarshal(content, &report) == nil
}

// release gives the entry up, for a later try at reporting it.
func (e entry) release() {
	_ = e.lock.Close() // The lock goes with the file, whatever is said.
}

func (e entry) remove() error {
	defer e.release()
	return errors.Join(os.RemoveAll(e.path), os.RemoveAll(e.reportPath()), os.RemoveAll(e.usagePath()))
}
