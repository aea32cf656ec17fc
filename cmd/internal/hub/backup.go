package hub

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/sinaris/sinaris/db/backup"
	"github.com/sinaris/sinaris/db/postgres"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/migrations"
)

// Backup describes a file that has been written or restored.
type Backup struct {
	Path       string    `json:"path"`
	CreatedAt  time.Time `json:"created_at"`
	Workspaces int64     `json:"workspaces"`
	Tasks      int64     `json:"tasks"`
	Rows       int64     `json:"rows"`
}

func backupOf(path string, m backup.Manifest) Backup {
	return Backup{Path: path, CreatedAt: m.CreatedAt, Workspaces: m.Rows("workspaces"), Tasks: m.Rows("tasks"), Rows: m.Rows("")}
}

// Steps gives each step of a long job its progress.
type Steps func(step string) func(total int64) (advance func(int))

// BackUp writes the home's Hub to a file, whether or not it is running. The file appears only once it is whole.
func BackUp(ctx context.Context, options Options, path string, steps Steps) (_ Backup, err error) {
	if err := checkReplaceable(path); err != nil {
		return Backup{}, err
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithStaticPermissions(0o600))
	if err != nil {
		if cause := errors.Unwrap(err); cause != nil {
			err = cause // The error itself names the temporary file.
		}
		return Backup{}, domain.Errorf(domain.Invalid, "%s cannot be written: %s", path, err).Next("name a file in a folder that you can write to")
	}
	defer file.Cleanup() //nolint:errcheck // It does nothing once the file is in place.
	pool, release, err := openToRead(ctx, options)
	if err != nil {
		return Backup{}, err
	}
	defer func() { err = errors.Join(err, release()) }()
	manifest, err := backup.Write(ctx, pool, file, steps("Backing up"))
	if errors.Is(err, backup.ErrNoHub) {
		return Backup{}, domain.Errorf(domain.NotFound, "%s", err).Next("check --database-url")
	}
	if err != nil {
		return Backup{}, err
	}
	return backupOf(path, manifest), file.CloseAtomicallyReplace()
}

func checkReplaceable(path string) error {
	if info, err := os.Stat(path); err != nil || (info.Mode().IsRegular() && info.Size() == 0) {
		return nil //nolint:nilerr // Writing it says what is wrong.
	}
	earlier, err := backup.Open(path)
	if err != nil {
		return domain.Errorf(domain.Invalid, "%s is there already, and is no backup", path).Next("name another file")
	}
	return earlier.Close()
}

// openToRead shares a running Hub's private Postgres, and otherwise starts it.
func openToRead(ctx context.Context, options Options) (pool *pgxpool.Pool, release func() error, err error) {
	url, dir := options.Settings.DatabaseURL, postgresDir(options.Home)
	if url == "" {
		if !postgres.Exists(dir) {
			return nil, nil, noPrivateDatabase(options)
		}
		if pool, release, err = openAlone(ctx, options); !errors.Is(err, ErrRunning) {
			return pool, release, err
		}
		if _, err := Find(ctx, options.Home); err != nil {
			return nil, nil, err
		}
		if url, err = postgres.RunningURL(dir, privateDatabase); err != nil {
			return nil, nil, noPrivateDatabase(options)
		}
	}
	pool, err = connect(ctx, url)
	return pool, func() error {
		pool.Close()
		return nil
	}, err
}

func noPrivateDatabase(options Options) error {
	return domain.Errorf(domain.NotFound, "no Hub keeps its database in %s", options.Home.Data).Next("give the Hub's own --database-url, or SINARIS_HOME")
}

// openAlone keeps the home's Hub from starting until release is called.
func openAlone(ctx context.Context, options Options) (pool *pgxpool.Pool, release func() error, err error) {
	lock, err := claimHome(options.Home)
	if err != nil {
		return nil, nil, err
	}
	pool, closeDatabase, err := openDatabase(ctx, options)
	if err != nil {
		return nil, nil, errors.Join(err, lock.Close())
	}
	return pool, func() error { return errors.Join(closeDatabase(), lock.Close()) }, nil
}

// Restore fills the home's Hub, which must be stopped and empty. The whole file is tested before anything is touched.
func Restore(ctx context.Context, options Options, path string, steps Steps) (_ Backup, err error) {
	archive, err := backup.Open(path)
	if err == nil {
		defer archive.Close()
		err = archive.Verify(steps("Checking"))
	} else if _, missing := os.Stat(path); errors.Is(missing, fs.ErrNotExist) {
		return Backup{}, domain.Errorf(domain.NotFound, "there is no file %s", path).Next("name one that `sinaris backup` wrote")
	}
	if err != nil {
		return Backup{}, domain.Errorf(domain.Invalid, "%s is cut short, damaged or no backup (%s), and nothing was changed", path, err).
			Next("copy it again, or use another that `sinaris backup` wrote")
	}
	pool, release, err := openAlone(ctx, options)
	if err == nil {
		defer func() { err = errors.Join(err, release()) }()
		err = archive.Restore(ctx, pool, migrations.Files, steps("Restoring"))
	}
	switch {
	case errors.Is(err, ErrRunning), errors.Is(err, backup.ErrInUse):
		err = domain.Errorf(domain.InvalidTransition, "a Hub is running, and nothing was changed").Next("stop it first: `sinaris hub stop`")
	case errors.Is(err, backup.ErrNotEmpty), errors.Is(err, backup.ErrMigrated):
		err = domain.Errorf(domain.InvalidTransition, "%s, and nothing was changed", err).Next("restore into a new SINARIS_HOME, or a new database")
	}
	return backupOf(path, archive.Manifest), explainSchema(err)
}
