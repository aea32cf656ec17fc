package pipeline

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/cmd/internal/patch"
	"github.com/sinaris/sinaris/domain"
	record "github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/plan"
)

// Limits bound a run. A field that is zero has not been chosen.
type Limits struct {
	Concurrency int           `json:"concurrency"`
	Rounds      int           `json:"rounds"`
	Tokens      int64         `json:"tokens"`
	CostUSD     float64       `json:"cost_usd"`
	CheckTime   time.Duration `json:"check_time"`
}

// Or fills in what has not been chosen.
func (l Limits) Or(other Limits) Limits {
	return Limits{
		Concurrency: cmp.Or(l.Concurrency, other.Concurrency), Rounds: cmp.Or(l.Rounds, other.Rounds), Tokens: cmp.Or(l.Tokens, other.Tokens),
		CostUSD: cmp.Or(l.CostUSD, other.CostUSD), CheckTime: cmp.Or(l.CheckTime, other.CheckTime),
	}
}

// Setup is how a run was started, which a resumption keeps to.
type Setup struct {
	// Session tells it from a run with the same id on a Hub that has since been restored.
	Session     uuid.UUID      `json:"session"`
	Root        string         `json:"root"`
	Preference  llm.Preference `json:"wish"`
	Limits      Limits         `json:"limits"`
	TestCommand string         `json:"test_command,omitempty"`
	// Background is Markdown that every step is given: a task's packet, or what a search for the goal found.
	Background string `json:"background"`
	// Uncommitted are the files of its patch that had other work in them when it was applied.
	Uncommitted []string `json:"uncommitted,omitempty"`
	// Design is the template that its plan is to fill, if any.
	Design *plan.Draft `json:"design,omitempty"`
}

// Folder is what this machine keeps of a run: its setup, and the patch as each round left it.
type Folder string

// FolderOf returns a run's, in a user's data folder.
func FolderOf(data string, workspace uuid.UUID, id domain.PipelineRunID) Folder {
	return Folder(filepath.Join(data, "runs", workspace.String(), id.String()))
}

func (f Folder) path(name string) string {
	return filepath.Join(string(f), name)
}

// Lock keeps other processes from running it too.
func (f Folder) Lock() (unlock func() error, err error) {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(f.path("lock"))
	isTaken, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !isTaken {
		id := filepath.Base(string(f))
		return nil, domain.Errorf(domain.InvalidTransition, "%s is still running", id).Next("wait for it, or run `sinaris pipeline cancel %s`", id)
	}
	return lock.Close, nil
}

// SaveSetup replaces it.
func (f Folder) SaveSetup(setup Setup) error {
	return f.write("setup.json", setup)
}

// Setup returns that of a run which was started on this machine.
func (f Folder) Setup(run record.Run) (setup Setup, err error) {
	if err = f.read("setup.json", &setup); errors.Is(err, fs.ErrNotExist) || (err == nil && setup.Session != run.Session) {
		err = domain.Errorf(domain.NotFound, "%s was not started on this machine, by this user", run.ID).Next("run this where it was started")
	}
	return setup, err
}

// KeepUnsaved holds on to steps that the Hub could not be told of, in one turn of the run.
func (f Folder) KeepUnsaved(turn int32, steps []record.Step) error {
	return f.write(unsavedFile(turn), steps)
}

// Unsaved returns those, if there are any.
func (f Folder) Unsaved(turn int32) (steps []record.Step) {
	_ = f.read(unsavedFile(turn), &steps) // Without them, the steps are done again.
	return steps
}

func unsavedFile(turn int32) string {
	return fmt.Sprintf("unsaved-%d.json", turn)
}

// Patch returns what the last step to finish editing left.
func (f Folder) Patch(steps []record.Step) (p patch.Patch, err error) {
	for _, step := range slices.Backward(steps) {
		if step.Edits && step.Status == record.StepDone {
			err = f.read(patchFile(step), &p)
			break
		}
	}
	return p, err
}

func patchFile(step record.Step) string {
	return "patch-" + step.Key + ".json"
}

func (f Folder) write(name string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return renameio.WriteFile(f.path(name), content, 0o600)
}

func (f Folder) read(name string, target any) error {
	content, err := os.ReadFile(f.path(name))
	if err != nil {
		return err
	}
	return json.Unmarshal(content, target)
}
