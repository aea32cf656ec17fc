package planfiles

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/sinaris/sinaris/domain/plan/document"
)

// localFolder holds what belongs to one working tree, and ignores itself in git.
const localFolder = ".sinaris/local"

// Revision identifies a published revision by its content.
type Revision struct {
	Digest string
	Paths  []string
}

func (c Checkout) heldFile(kind document.Kind, files document.Files) string {
	return c.locate(path.Join(localFolder, "held", string(kind), kind.Key(files[0].Path)))
}

// Hold records that this checkout has published the files.
func (c Checkout) Hold(kind document.Kind, files document.Files) error {
	record := c.heldFile(kind, files)
	if err := os.MkdirAll(filepath.Dir(record), 0o755); err != nil { //nolint:gosec // It belongs to the repository.
		return err
	}
	if err := renameio.WriteFile(c.locate(localFolder+"/.gitignore"), []byte("*\n"), 0o644); err != nil {
		return err
	}
	return renameio.WriteFile(record, []byte(files.Digest()), 0o644)
}

// HasHeld reports whether a revision of the files' document was this checkout's own last save, or is in its git history.
func (c Checkout) HasHeld(ctx context.Context, kind document.Kind, files document.Files, revision Revision) bool {
	if kind != document.GuideKind && !slices.Equal(revision.Paths, files.Paths()) && slices.ContainsFunc(revision.Paths, c.has) {
		return false // It is another document, whose file merely has the same name.
	}
	if own, err := os.ReadFile(c.heldFile(kind, files)); err == nil && string(own) == revision.Digest {
		return true
	}
	// Whoever published it may have had the document at another path.
	return c.isInHistory(ctx, revision) || c.isInHistory(ctx, Revision{Digest: revision.Digest, Paths: files.Paths()})
}
