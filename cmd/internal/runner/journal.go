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

const pageSuffix = ".wake"

// journal is the folder that notes one workspace's wakes, from before each begins until the Hub has its report.
type journal string

// page is the note of one wake. Its runner keeps it locked, so one that can be locked has been left to whoever does.
type page struct {
	id   uuid.UUID
	path string
	lock *flock.Flock
}

func (j journal) page(id uuid.UUID) page {
	path := filepath.Join(string(j), id.String()+pageSuffix)
	return page{id, path, flock.New(path)}
}

// open starts the note of a new wake.
func (j journal) open(id uuid.UUID) (page, error) {
	p := j.page(id)
	if err := os.MkdirAll(string(j), 0o700); err != nil {
		return p, err
	}
	// It is locked before it has its name, or another runner could take it for one that was left.
	draft := p.path + ".new"
	p.lock = flock.New(draft)
	if err := p.lock.Lock(); err != nil {
		return p, err
	}
	return p, os.Rename(draft, p.path)
}

// ids returns every wake that is noted.
func (j journal) ids() (ids []uuid.UUID) {
	entries, _ := os.ReadDir(string(j)) // There is none before the first wake.
	for _, entry := range entries {
		name, isPage := strings.CutSuffix(entry.Name(), pageSuffix)
		if id, err := uuid.Parse(name); err == nil && isPage {
			ids = append(ids, id)
		}
	}
	return ids
}

// adopt takes a page that no runner holds.
func (j journal) adopt(id uuid.UUID) (p page, isAdopted bool) {
	p = j.page(id)
	p.lock = flock.New(p.path, flock.SetFlag(os.O_RDONLY))
	isAdopted, _ = p.lock.TryLock() // One that is gone has been settled.
	return p, isAdopted
}

func (p page) reportPath() string { return p.path + ".report" }
func (p page) usagePath() string  { return p.path + ".usage" }

func (p page) keep(report activation.Report) error {
	content, err := json.Marshal(report)
	if err != nil {
		return err
	}
	return renameio.WriteFile(p.reportPath(), content, 0o600)
}

// report returns how the wake ended, if its runner lived to see that.
func (p page) report() (report activation.Report, isKept bool) {
	content, err := os.ReadFile(p.reportPath())
	return report, err == nil && json.Unmarshal(content, &report) == nil
}

// leave gives the page up, for a later try at reporting it.
func (p page) leave() {
	_ = p.lock.Close() // The lock goes with the file, whatever is said.
}

func (p page) tearOut() error {
	defer p.leave()
	return errors.Join(os.RemoveAll(p.path), os.RemoveAll(p.reportPath()), os.RemoveAll(p.usagePath()))
}
