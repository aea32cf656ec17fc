package index

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"go.etcd.io/bbolt"
	"golang.org/x/sync/errgroup"

	"github.com/sinaris/sinaris/domain"
)

const (
	// MaxFiles is the most that a checkout may have.
	MaxFiles = 250_000
	// batchFiles are saved together. That bounds memory, and an interrupted refresh carries on from its last batch.
	batchFiles = 1000
	// racyAge is the coarsest that a file system's clock ticks. A file newer than this could change again under the same stamp.
	racyAge = 2 * time.Second
)

// Progress begins a step of a known size, and returns what advances it.
type Progress func(total int64) (advance func(int))

// Changes counts what a refresh did.
type Changes struct {
	Read    int `json:"read"`
	Removed int `json:"removed"`
}

// listed is a file as the file system tells of it.
type listed struct {
	path string
	info fs.FileInfo
}

// Refresh reads the files that have changed and the commits that are new.
func (x *Index) Refresh(ctx context.Context, progress Progress) (changes Changes, err error) {
	var both errgroup.Group
	both.Go(func() error { return x.refreshHistory(ctx) })
	both.Go(func() (err error) {
		changes, err = x.refreshFiles(ctx, progress)
		return err
	})
	err = both.Wait()
	return changes, err
}

func (x *Index) refreshFiles(ctx context.Context, progress Progress) (Changes, error) {
	var paths []string
	var listing errgroup.Group
	listing.Go(func() (err error) {
		paths, err = x.repo.Files(ctx)
		return err
	})
	stamps := map[string]stamp{}
	err := x.view(func(tx *bbolt.Tx) error {
		return eachRecord(tx, func(path string, r record) { stamps[path] = r.Stamp })
	})
	if err := listing.Wait(); err != nil {
		return Changes{}, err
	}
	if err != nil {
		return Changes{}, err
	}
	if len(paths) > MaxFiles {
		return Changes{}, domain.Errorf(domain.TooLarge, "this checkout has %d files, and the limit of an index is %d", len(paths), MaxFiles).
			Next("name what is not source in .gitignore").With(domain.Details{Limit: MaxFiles})
	}
	changed, gone := x.compare(paths, stamps)
	if err := x.remove(gone); err != nil {
		return Changes{}, err
	}
	advance := progress(int64(len(changed)))
	for batch := range slices.Chunk(changed, batchFiles) {
		if err := x.save(ctx, batch, advance); err != nil {
			return Changes{}, err
		}
	}
	return Changes{Read: len(changed), Removed: len(gone)}, nil
}

// compare takes the files that are still there out of the stamps, and returns what is left of those as gone.
func (x *Index) compare(paths []string, stamps map[string]stamp) (changed []listed, gone map[string]stamp) {
	infos, workers := make([]fs.FileInfo, len(paths)), runtime.GOMAXPROCS(0)
	var all sync.WaitGroup
	for first := range workers {
		all.Go(func() {
			for i := first; i < len(paths); i += workers {
				infos[i], _ = os.Lstat(filepath.Join(x.root.Name(), paths[i])) // Git also lists what was deleted.
			}
		})
	}
	all.Wait()
	for i, path := range paths {
		// A folder here is a repository of its own.
		if info := infos[i]; info != nil && !info.IsDir() {
			if stamps[path] != stampOf(info) {
				changed = append(changed, listed{path, info})
			}
			delete(stamps, path)
		}
	}
	return changed, stamps
}

func (x *Index) remove(gone map[string]stamp) error {
	if len(gone) == 0 {
		return nil
	}
	return x.update(func(tx *bbolt.Tx) error {
		for path := range gone {
			for _, bucket := range [][]byte{filesBucket, vectorsBucket} {
				if err := tx.Bucket(bucket).Delete([]byte(path)); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (x *Index) save(ctx context.Context, batch []listed, advance func(int)) error {
	records, workers := make([][]byte, len(batch)), runtime.GOMAXPROCS(0)
	var all errgroup.Group
	for first := range workers {
		all.Go(func() (err error) {
			known := termCache{}
			for i := first; i < len(batch) && err == nil && ctx.Err() == nil; i += workers {
				records[i], err = x.read(batch[i], known).encode()
				advance(1)
			}
			return err
		})
	}
	if err := all.Wait(); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return x.update(func(tx *bbolt.Tx) error {
		for i, file := range batch {
			if err := tx.Bucket(filesBucket).Put([]byte(file.path), records[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

func (x *Index) read(file listed, known termCache) (r record) {
	isRacy := time.Since(file.info.ModTime()).Abs() < racyAge
	text, skipped := x.text(file.path)
	if skipped == 0 {
		r = known.recordOf(file.path, text)
	}
	// A change of mode leaves the stamp as it is.
	if r.Skipped, r.Stamp = skipped, stampOf(file.info); isRacy || skipped == unreadableFile {
		r.Stamp.Modified = -1
	}
	return r
}

// text is [readText] for a file that git has listed.
func (x *Index) text(path string) (string, Skip) {
	return readText(x.root, path)
}
