package backup

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/sinaris/sinaris/db"
)

const maxManifestBytes = 1 << 20

// The reasons for which a database takes no backup.
var (
	ErrNotEmpty = errors.New("the database has workspaces or users of its own")
	ErrInUse    = errors.New("a Hub is running on the database")
	ErrMigrated = errors.New("the database has been set up by a newer sinaris than made the backup")
)

// Archive is a backup that is open.
type Archive struct {
	Manifest
	files *zip.ReadCloser
}

// Open reads a backup's manifest.
func Open(path string) (*Archive, error) {
	files, err := zip.OpenReader(path)
	if err != nil {
		return nil, err
	}
	archive := &Archive{files: files}
	manifest, err := files.Open(manifestName)
	if err == nil {
		defer manifest.Close()
		err = json.NewDecoder(io.LimitReader(manifest, maxManifestBytes)).Decode(&archive.Manifest)
	}
	if err == nil && (archive.Format != format || archive.Schema < 1) {
		err = fmt.Errorf("its format is %d, and this sinaris reads %d", archive.Format, format)
	}
	if err != nil {
		return nil, errors.Join(err, files.Close())
	}
	return archive, nil
}

// Close closes the file.
func (a *Archive) Close() error {
	return a.files.Close()
}

// Verify reads every table, so that its checksum and its count of rows are tested.
func (a *Archive) Verify(progress Progress) error {
	advance := progress(a.Rows(""))
	for _, table := range a.Tables {
		var rows int64
		counter := rowCounter(func(more int) {
			rows += int64(more)
			advance(more)
		})
		err := a.read(table, func(text io.Reader) error {
			_, err := io.Copy(counter, text)
			return err
		})
		if err != nil {
			return err
		}
		if rows != table.Rows {
			return fmt.Errorf("%s has %d rows, and should have %d", table.Name, rows, table.Rows)
		}
	}
	return nil
}

func (a *Archive) read(table Table, use func(io.Reader) error) error {
	file, err := a.files.Open(table.path())
	if err == nil {
		defer file.Close()
		err = use(file)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", table.Name, err)
	}
	return nil
}

// Restore fills an empty database, with all of the backup or none, and then applies the migrations that are newer.
// A database that a Hub has only been started on counts as empty, and its owner is replaced.
func (a *Archive) Restore(ctx context.Context, pool *pgxpool.Pool, migrations fs.FS, progress Progress) error {
	if err := pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error { return a.checkTarget(ctx, tx) }); err != nil {
		return err
	}
	if err := db.MigrateTo(ctx, pool, migrations, a.Schema); err != nil {
		return err
	}
	if err := pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error { return a.load(ctx, tx, progress) }); err != nil {
		return err
	}
	return db.Migrate(ctx, pool, migrations)
}

func (a *Archive) checkTarget(ctx context.Context, tx pgx.Tx) error {
	schema, err := schemaOf(ctx, tx)
	if err != nil || schema == 0 {
		return err
	}
	var isUsed, isServed bool
	err = tx.QueryRow(ctx, `
		select exists (select from workspaces) or (select count(*) from users) > 1,
			exists (select from pg_stat_activity where datname = current_database() and application_name = 'sinaris' and query like 'listen %')`,
	).Scan(&isUsed, &isServed)
	switch {
	case isUsed:
		return ErrNotEmpty
	case isServed:
		return ErrInUse
	case schema > a.Schema:
		return ErrMigrated
	}
	return err
}

func (a *Archive) load(ctx context.Context, tx pgx.Tx, progress Progress) error {
	before, after, err := loadingStatements(ctx, tx)
	if err != nil {
		return err
	}
	// This locks the tables, so the target is still empty if it is found so now.
	if _, err := tx.Exec(ctx, portableText+";"+before); err != nil {
		return err
	}
	if err := a.checkTarget(ctx, tx); err != nil {
		return err
	}
	counter := rowCounter(progress(a.Rows("")))
	for _, table := range a.Tables {
		if _, err := tx.Exec(ctx, "truncate "+table.quoted()); err != nil {
			return err
		}
		err := a.read(table, func(text io.Reader) error {
			_, err := tx.Conn().PgConn().CopyFrom(ctx, io.TeeReader(text, counter), "copy "+table.withColumns()+" from stdin")
			return err
		})
		if err != nil {
			return err
		}
		after = "analyze " + table.quoted() + ";" + after
	}
	_, err = tx.Exec(ctx, after)
	return err
}
