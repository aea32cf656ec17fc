package worktree

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

// FolderOf returns the folder that holds a repository's worktrees. It is the same from any of them, and need not exist yet.
func FolderOf(home config.Home, r repo.Repo) string {
	common := r.CommonFolder()
	project := common
	if strings.HasPrefix(filepath.Base(common), ".") {
		project = filepath.Dir(common)
	}
	all := repo.Resolved(home.Worktrees)
	if holds(project, all) {
		// Tools in a worktree would find the checkout's packages above them, and test runners in the checkout would find the worktree's tests.
		all = filepath.Join(filepath.Dir(project), ".sinaris-worktrees")
	}
	digest := sha256.Sum256([]byte(common))
	return filepath.Join(all, plainName(filepath.Base(project))+"-"+hex.EncodeToString(digest[:4]))
}

// plainName leaves nothing in a name that a shell, a Makefile or a glob would read.
func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '-'
	}, domain.Head(name, 40))
}

// holds reports whether a path is a folder, or lies in it.
func holds(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
