package dbtest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"runtime"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/postgres"
	"github.com/sinaris/sinaris/migrations"
)

// RunVariable names the folder of the run that a process belongs to.
const RunVariable = "TEST_RUN_FOLDER"

const (
	template = "migrated"
	// go test runs as many packages at once as there are processors.
	connectionsPerPackage = 300
	mostConnections       = 3000
)

// Run is what the tests of one go test command share: a Postgres with a migrated template, and a folder for all their files.
type Run struct {
	folder  runFolder
	cluster *postgres.Cluster
}

// StartRun starts a Postgres in a new folder, and migrates its template.
func StartRun(ctx context.Context) (*Run, error) {
	if !isBenchmarking() {
		loosenTimers()
	}
	folder, err := newRunFolder()
	if err != nil {
		return nil, err
	}
	cluster, err := postgres.Start(ctx, postgres.Options{
		Dir: clusterIn(folder.path), Programs: Programs(folder.path), Settings: settings(), Log: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		return nil, errors.Join(err, folder.remove())
	}
	run := &Run{folder: folder, cluster: cluster}
	if err := run.migrateTemplate(ctx); err != nil {
		return nil, errors.Join(err, run.Close())
	}
	return run, nil
}

func settings() []string {
	all := []string{
		"fsync=off", "synchronous_commit=off", "full_page_writes=off", "wal_level=minimal", "max_wal_senders=0", "max_wal_size=256MB",
		// Each of the thousands of connections would load these itself.
		"shared_preload_libraries=plpgsql,dict_snowball",
		fmt.Sprint("max_connections=", min(connectionsPerPackage*runtime.NumCPU(), mostConnections)),
	}
	if isBenchmarking() {
		return all
	}
	// A connection plans a statement five times before it keeps a plan, and few of a test's connections get further than that.
	return append(all, "plan_cache_mode=force_generic_plan")
}

// Mark returns the variable, as NAME=VALUE, that makes a process one of this run's.
func (r *Run) Mark() string {
	return RunVariable + "=" + r.folder.path
}

// Variables returns the run's mark, and the variable that puts temporary files in its folder.
func (r *Run) Variables() []string {
	return []string{r.Mark(), "TMPDIR=" + r.folder.path}
}

// Folder returns the folder that is removed with the run.
func (r *Run) Folder() string {
	return r.folder.path
}

// Close stops the run's Postgres and any that its tests have left, and removes its folder.
func (r *Run) Close() error {
	return errors.Join(r.cluster.Stop(), r.folder.remove())
}

func (r *Run) migrateTemplate(ctx context.Context) error {
	if err := administer(ctx, r.folder.path, "create database "+template); err != nil {
		return err
	}
	pool, err := db.Open(ctx, r.cluster.URL(template))
	if err != nil {
		return err
	}
	defer pool.Close()
	return db.Migrate(ctx, pool, migrations.Files)
}

func clusterIn(folder string) string {
	return filepath.Join(folder, "postgres")
}

// Programs finds the installed Postgres and keeps tests off the network: with none installed,
// the download goes to an address that cannot be dialled, and fails.
func Programs(dir string) postgres.Programs {
	programs := postgres.UsualPrograms("")
	programs.CacheDir = filepath.Join(dir, "cache")
	programs.DownloadURL = "tests-download-nothing:"
	return programs
}
