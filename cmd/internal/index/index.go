// Package index finds the files of a checkout that bear on some words, with no model and no Hub.
//
// It keeps one [record] for each file, in the user's cache: the file's terms as sorted hashes, and none of its text. A search looks
// its few terms up in every record. That costs a few milliseconds for each thousand files, and lets an edit rewrite one record alone.
package index

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

const (
	// fileName changes whenever records do, so that an older index is built anew and never misread.
	fileName = "1.db"
	// rootName is the file that says whose index a folder holds.
	rootName = "checkout"
	// lockTimeout is how long to wait for another command that has the index open.
	lockTimeout = 2 * time.Minute
)

var (
	filesBucket   = []byte("files")
	vectorsBucket = []byte("vectors")
	valuesBucket  = []byte("values")
)

// Index is that of one working tree. Only one process has it open at a time.
type Index struct {
	db   *bbolt.DB
	repo repo.Repo
	// root opens nothing outside the checkout, whatever links there are.
	root *os.Root
}

// Folder returns where the index of a checkout is kept.
func Folder(cache, root string) string {
	sum := sha256.Sum256([]byte(root))
	return filepath.Join(cache, "index", fmt.Sprintf("%x", sum[:8]))
}

// Open opens the index of a checkout, which is empty until the first [Index.Refresh].
func Open(ctx context.Context, cache, root string) (*Index, error) {
	tree, err := repo.Open(root)
	if err != nil {
		return nil, domain.Errorf(domain.Invalid, "%s is not in a git repository, and only git can say which files are ignored", root).
			Next("run `git init` there; nothing has to be committed")
	}
	folder := Folder(cache, root)
	var db *bbolt.DB
	err = guarded(func() (err error) {
		db, err = openStore(ctx, folder, root)
		return err
	})
	switch {
	case errors.Is(err, ErrDamaged):
		return nil, err
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, domain.Errorf(domain.Timeout, "another command is still using this checkout's index").Next("try again when it has ended")
	case err != nil:
		return nil, domain.Errorf(domain.Invalid, "the index in %s cannot be opened: %s", folder, err).
			Next("set XDG_CACHE_HOME to a folder that can be written")
	}
	files, err := os.OpenRoot(root)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Index{db: db, repo: tree, root: files}, nil
}

func openStore(ctx context.Context, folder, root string) (*bbolt.DB, error) {
	if _, err := os.Stat(filepath.Join(folder, rootName)); err != nil {
		prune(filepath.Dir(folder))
		if err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, rootName), []byte(root), 0o600)); err != nil {
			return nil, err
		}
	}
	patience := lockTimeout
	if deadline, isSet := ctx.Deadline(); isSet {
		patience = max(time.Until(deadline), time.Millisecond)
	}
	db, err := bbolt.Open(filepath.Join(folder, fileName), 0o600, &bbolt.Options{Timeout: patience})
	if _, isOfSystem := errors.AsType[*fs.PathError](err); isOfSystem || errors.Is(err, bolterrors.ErrTimeout) {
		return nil, err
	} else if err != nil {
		return nil, damaged(err)
	}
	var isSetUp bool
	_ = db.View(func(tx *bbolt.Tx) error { // It fails only once the store is closed.
		isSetUp = tx.Bucket(filesBucket) != nil
		return nil
	})
	if isSetUp {
		return db, nil
	}
	err = db.Update(func(tx *bbolt.Tx) error {
		for _, name := range [][]byte{filesBucket, vectorsBucket, valuesBucket} {
			if _, err := tx.CreateBucket(name); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// prune removes the indexes of checkouts that are gone, as a task's worktree soon is. What it cannot remove only takes room.
func prune(all string) {
	folders, _ := os.ReadDir(all)
	for _, folder := range folders {
		root, err := os.ReadFile(filepath.Join(all, folder.Name(), rootName))
		_, statErr := os.Stat(string(root)) //nolint:gosec // We wrote that path, and only look.
		if err == nil && len(root) > 0 && errors.Is(statErr, fs.ErrNotExist) {
			_ = os.RemoveAll(filepath.Join(all, folder.Name()))
		}
	}
}

// Discard deletes a checkout's index, and keeps its consent.
func Discard(cache, root string) error {
	return os.RemoveAll(filepath.Join(Folder(cache, root), fileName))
}

// Close lets another process open it.
func (x *Index) Close() error {
	return errors.Join(x.root.Close(), x.db.Close())
}

// load reads a value that [store] has written, and leaves the target alone if there is none.
func (x *Index) load(name string, target any) error {
	return x.view(func(tx *bbolt.Tx) error {
		if encoded := tx.Bucket(valuesBucket).Get([]byte(name)); encoded != nil {
			return gob.NewDecoder(bytes.NewReader(encoded)).Decode(target)
		}
		return nil
	})
}

func store(tx *bbolt.Tx, name string, value any) error {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(value); err != nil {
		return err
	}
	return tx.Bucket(valuesBucket).Put([]byte(name), encoded.Bytes())
}

// eachRecord visits the records in the order of their paths. What it hands over lasts as long as the transaction.
func eachRecord(tx *bbolt.Tx, visit func(path string, r record)) error {
	return tx.Bucket(filesBucket).ForEach(func(path, encoded []byte) error {
		r, err := decodeRecord(encoded)
		if err == nil {
			visit(string(path), r)
		}
		return err
	})
}
