package worktree

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

// survey is all that a tree has and its last commit lacks, submodules included. Paths are from the tree's top.
// No setting of the user's hides anything from it.
type survey struct {
	// uncommitted are changed and untracked files.
	uncommitted []string
	// inSubmodules are those of them that are in one.
	inSubmodules []string
	// hidden are files that git has been told not to look at, so that a change to them does not show.
	hidden []string
	// repositories are those that lie in it and are not its submodules, and submodules with commits that no remote has.
	repositories []string
	// ignored are files, and folders that stand for all in them.
	ignored  []string
	isSparse bool
}

// indexEntry is a tracked file or submodule.
type indexEntry struct {
	path, mode, object string
	// isSparse is for one that is outside a sparse checkout or marked as if it were, and isAssumed for one marked as unchanged.
	isSparse, isAssumed bool
}

func indexOf(ctx context.Context, tree repo.Repo) ([]indexEntry, error) {
	output, err := tree.Git(ctx, "ls-files", "-z", "--stage", "-v")
	return domain.Map(repo.Records(output), func(record string) indexEntry {
		about, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about)
		tag := fields[0]
		return indexEntry{path: name, mode: fields[1], object: fields[2], isSparse: strings.EqualFold(tag, "s"), isAssumed: tag == strings.ToLower(tag)}
	}), err
}

func surveyOf(ctx context.Context, tree repo.Repo) (s survey, err error) {
	return s, s.add(ctx, tree, "")
}

// add takes in a repository that lies at a prefix of the tree.
func (s *survey) add(ctx context.Context, r repo.Repo, prefix string) error {
	status, err := r.Git(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching", "--ignore-submodules=dirty")
	if err != nil {
		return err
	}
	for _, record := range repo.Records(status) {
		name, isFolder := strings.CutSuffix(prefix+record[len("XY "):], "/")
		switch {
		case strings.HasPrefix(record, "!!"):
			s.ignored = append(s.ignored, name)
		case isFolder:
			s.repositories = append(s.repositories, name)
		default:
			s.uncommitted = append(s.uncommitted, name)
			if prefix != "" {
				s.inSubmodules = append(s.inSubmodules, name)
			}
		}
	}
	entries, err := indexOf(ctx, r)
	if err != nil {
		return err
	}
	s.addRepositoriesAmong(r, prefix, entries)
	for _, entry := range entries {
		s.isSparse = s.isSparse || entry.isSparse
		if entry.mode == submoduleMode {
			if err := s.addSubmodule(ctx, r.At(filepath.Join(r.Top(), entry.path), ""), prefix+entry.path); err != nil {
				return err
			}
		} else if (entry.isSparse || entry.isAssumed) && exists(filepath.Join(r.Top(), entry.path)) {
			// The file may be as it was committed. If that cannot be told, it is taken not to be.
			if object, _ := r.Git(ctx, "hash-object", "--", entry.path); object != entry.object {
				s.hidden = append(s.hidden, prefix+entry.path)
			}
		}
	}
	return nil
}

// addRepositoriesAmong finds those that were begun in a tracked folder, of which git's status says nothing.
func (s *survey) addRepositoriesAmong(r repo.Repo, prefix string, entries []indexEntry) {
	isSeen := map[string]bool{".": true}
	for _, entry := range entries {
		for folder := path.Dir(entry.path); !isSeen[folder]; folder = path.Dir(folder) {
			isSeen[folder] = true
			if exists(filepath.Join(r.Top(), folder, ".git")) {
				s.repositories = append(s.repositories, prefix+folder)
			}
		}
	}
}

func (s *survey) addSubmodule(ctx context.Context, r repo.Repo, name string) error {
	if !isRepository(r) {
		// Git sees nothing of what is written in a submodule that has not been filled.
		entries, _ := os.ReadDir(r.Top()) // A sparse checkout may lack it.
		for _, entry := range entries {
			s.uncommitted = append(s.uncommitted, name+"/"+entry.Name())
		}
		return nil
	}
	own, err := r.Git(ctx, "rev-list", "--max-count=1", "--all", "--not", "--remotes", "--glob="+pinsPrefix+"*")
	if err != nil {
		return err
	}
	if own != "" {
		s.repositories = append(s.repositories, name)
	}
	return s.add(ctx, r, name+"/")
}
