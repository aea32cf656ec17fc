package planfiles

import (
	"context"
	"os"
	"path"
	"slices"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/domain/plan/document"
)

// Revision identifies a published revision by its content.
type Revision struct {
	Digest string
	Paths  []string
}

func heldFile(kind document.Kind, files document.Files) string {
	return path.Join("held", string(kind), kind.Key(files[0].Path))
}

// Hold records that this checkout has published the files.
func (c Checkout) Hold(kind document.Kind, files document.Files) error {
	return checkout.LocalOf(string(c)).Write(heldFile(kind, files), []byte(files.Digest()))
}

// HasHeld reports whether a revision of the files' document was this checkout's own last save, or is in its git history.
func (c Checkout) HasHeld(ctx context.Context, kind document.Kind, files document.Files, revision Revision) bool {
	if kind != document.GuideKind && !slices.Equal(revision.Paths, files.Paths()) && slices.ContainsFunc(revision.Paths, c.has) {
		return false // It is another document, whose file merely has the same name.
	}
	if own, err := os.ReadFile(checkout.LocalOf(string(c)).Path(heldFile(kind, files))); err == nil && string(own) == revision.Digest {
		return true
	}
	// Whoever published it may have had the document at another path.
	return c.isInHistory(ctx, revision) || c.isInHistory(ctx, Revision{Digest: revision.Digest, Paths: files.Paths()})
}
