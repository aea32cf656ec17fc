package planfiles

import (
	"context"
	"io"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain/plan/document"
)

// searchedCommits is how many of the commits that changed a document are looked at, newest first.
const searchedCommits = 1000

// isInHistory reports whether some commit of HEAD, or of a merge under way, has the revision's content at its paths.
// With no git, or no repository, there is no history to find it in.
func (c Checkout) isInHistory(ctx context.Context, revision Revision) bool {
	repository, err := repo.Open(string(c))
	if err != nil {
		return false
	}
	commits, err := repository.CommitsChanging(ctx, revision.Paths, searchedCommits)
	if err != nil {
		return false
	}
	var files document.Files
	isFound := false
	err = repository.ReadVersions(ctx, commits, revision.Paths, func(path string, content io.Reader) bool {
		text, err := decode(content)
		if err != nil {
			return false
		}
		files = append(files, document.File{Path: path, Content: text})
		if len(files) == len(revision.Paths) {
			isFound = hasDigest(files, revision.Digest)
			files = nil
		}
		return !isFound
	})
	return err == nil && isFound
}

func hasDigest(files document.Files, digest string) bool {
	cleaned, err := files.Clean()
	return err == nil && cleaned.Digest() == digest
}
