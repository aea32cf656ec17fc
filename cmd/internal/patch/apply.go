package patch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/pipeline"
)

// Checkout is one that this process alone is patching.
//
// A swap of files goes in three steps: a journal is saved, the files are written, and the Hub is told. The last decides.
// After a kill the journal is still there, and [Checkout.Recover] undoes whatever the Hub has not heard of.
type Checkout struct {
	place repo.Repo
	root  *os.Root
	lock  *flock.Flock
}

// Act says what a swap is for.
type Act struct {
	Workspace string               `json:"workspace"`
	Run       domain.PipelineRunID `json:"run"`
	// Outcome is the run's status once it is done.
	Outcome pipeline.Status `json:"outcome"`
}

type journal struct {
	Act
	Changes Patch `json:"changes"`
}

func journalOf(place repo.Repo) string {
	// One working tree may hold several checkouts.
	return filepath.Join(place.GitFolder(), "sinaris-patch"+strings.ReplaceAll("/"+place.Prefix(), "/", "-")+"journal.json")
}

// Unfinished returns the act that a checkout is in the middle of, if there is one.
func Unfinished(place repo.Repo) (Act, bool) {
	j, err := readJournal(place)
	return j.Act, err == nil
}

func readJournal(place repo.Repo) (j journal, err error) {
	content, err := os.ReadFile(journalOf(place))
	if err != nil {
		return j, err
	}
	return j, json.Unmarshal(content, &j)
}

// Lock waits for any other process that is patching the checkout.
func Lock(place repo.Repo) (c Checkout, err error) {
	c = Checkout{place: place, lock: flock.New(filepath.Join(place.GitFolder(), "sinaris-patch.lock"))}
	if err := c.lock.Lock(); err != nil {
		return c, err
	}
	if c.root, err = os.OpenRoot(place.Root()); err != nil {
		_ = c.lock.Close() // The first failure is the one to report.
	}
	return c, err
}

// Close lets others patch it.
func (c Checkout) Close() error {
	return errors.Join(c.root.Close(), c.lock.Close())
}

// Recover ends a swap that was cut off. isRecorded asks the Hub. It returns the act that it has undone, or the zero value.
func (c Checkout) Recover(ctx context.Context, isRecorded func(Act) (bool, error)) (undone Act, err error) {
	j, err := readJournal(c.place)
	if errors.Is(err, fs.ErrNotExist) {
		return undone, nil
	} else if err != nil {
		return undone, err
	}
	switch isDone, err := isRecorded(j.Act); {
	case err != nil:
		return undone, err
	case isDone:
		return undone, c.finish(j.Changes)
	}
	return j.Act, c.undo(ctx, j.Changes)
}

// MayApply refuses a patch of which any file is no longer as the patch found it.
func (c Checkout) MayApply(p Patch) error {
	var changed []string
	for _, change := range p {
		now, err := inspect(c.root, change.Path)
		if err != nil {
			return domain.Errorf(domain.Invalid, "nothing was changed: %s", err).Next("start another run")
		}
		if !now.Before.equals(change.Before) {
			changed = append(changed, change.Path)
		}
	}
	if len(changed) > 0 {
		return domain.Errorf(domain.RevisionConflict, "nothing was changed: since the patch was written, there have been edits to %.1000s",
			strings.Join(changed, ", ")).Next("put those edits aside, or start another run").With(domain.Details{Files: changed})
	}
	return nil
}

// Apply puts a patch in. record tells the Hub, and if that refuses, the patch is taken out again.
func (c Checkout) Apply(ctx context.Context, act Act, p Patch, record func() error) error {
	if err := c.MayApply(p); err != nil {
		return err
	}
	return c.swap(ctx, journal{act, p}, record)
}

// RollBack takes a patch out, and keeps what has been edited since. record is as for [Checkout.Apply].
func (c Checkout) RollBack(ctx context.Context, act Act, p Patch, record func() error) error {
	reversal, err := c.reversalOf(ctx, p)
	if err != nil {
		return err
	}
	if len(reversal) == 0 {
		return domain.Errorf(domain.NotFound, "nothing was changed: the patch is not in these files").
			Next("switch to the branch that has it; or if you have taken it out yourself, add --by-hand")
	}
	return c.swap(ctx, journal{act, reversal}, record)
}

// Holds reports whether each file of a patch is just as the patch left it.
func (c Checkout) Holds(p Patch) bool {
	return !slices.ContainsFunc(p, func(change Change) bool {
		now, err := inspect(c.root, change.Path)
		return err != nil || !now.Before.equals(change.After)
	})
}

func (c Checkout) swap(ctx context.Context, j journal, record func() error) error {
	content, err := json.Marshal(j)
	if err == nil {
		err = renameio.WriteFile(journalOf(c.place), content, 0o600)
	}
	if err != nil {
		return err
	}
	if err = j.Changes.write(c.root); err != nil {
		err = domain.Errorf(domain.Invalid, "nothing was changed: %s", err).Next("mend that, and try again")
	} else {
		err = record()
	}
	switch code := domain.CodeOf(err); {
	case err == nil:
		return c.finish(j.Changes)
	case code == domain.HubUnreachable, code == domain.Timeout, code == domain.Internal:
		return domain.Errorf(code, "the files are written, but the Hub may not have heard of it: %s", err).
			Next("run this again once the Hub answers, which settles it either way")
	}
	if err := c.undo(context.WithoutCancel(ctx), j.Changes); err != nil {
		return err
	}
	return err
}

func (c Checkout) undo(ctx context.Context, changes Patch) error {
	reversal, err := c.reversalOf(ctx, changes)
	if err == nil {
		err = reversal.write(c.root)
	}
	if err != nil {
		return err
	}
	return c.finish(changes)
}

func (c Checkout) finish(changes Patch) error {
	for _, change := range changes {
		change.cleanUp(c.root)
	}
	return os.Remove(journalOf(c.place))
}

// reversalOf returns what takes a patch out of the files as they are now, of which some may not have it.
func (c Checkout) reversalOf(ctx context.Context, p Patch) (reversal Patch, err error) {
	var conflicts []string
	for _, change := range p {
		now, refusal := inspect(c.root, change.Path)
		restored, isClean, err := c.without(ctx, change, now.Before)
		switch {
		case err != nil:
			return nil, err
		case refusal != nil || !isClean:
			conflicts = append(conflicts, change.Path)
		case !restored.equals(now.Before):
			reversal = append(reversal, Change{Path: change.Path, Before: now.Before, After: restored, NewFolder: change.NewFolder})
		}
	}
	if len(conflicts) > 0 {
		return nil, domain.Errorf(domain.RevisionConflict, "nothing was changed: later edits conflict with taking the patch out of %.1000s",
			strings.Join(conflicts, ", ")).
			Next("put those edits aside, or take the patch out of those files by hand; then try again").With(domain.Details{Files: conflicts})
	}
	return reversal, nil
}

// without returns a file as it would be without a change.
func (c Checkout) without(ctx context.Context, change Change, now *File) (restored *File, isClean bool, err error) {
	switch {
	case now.equals(change.After), now.equals(change.Before):
		return change.Before, true, nil
	case now == nil, change.After == nil:
		return nil, false, nil
	case change.Before == nil:
		return nil, bytes.Equal(now.Content, change.After.Content), nil
	}
	restored = &File{Mode: now.Mode}
	if now.Mode == change.After.Mode {
		restored.Mode = change.Before.Mode
	}
	restored.Content, isClean, err = c.place.Merge(ctx, now.Content, change.After.Content, change.Before.Content)
	return restored, isClean, err
}
