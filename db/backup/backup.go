// Package backup copies a Hub's database to a file, and back. It needs none of Postgres's own programs, and crosses its major versions.
//
// A backup is a zip of manifest.json and, for each table, tables/NAME in the text form of COPY. It holds no schema: a restore
// builds that from the migrations, up to the backup's version.
package backup

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	format       = 1
	manifestName = "manifest.json"
)

// Manifest describes a backup.
type Manifest struct {
	Format int `json:"format"`
	// Schema is the version of the last migration.
	Schema    int64     `json:"schema"`
	CreatedAt time.Time `json:"created_at"`
	Tables    []Table   `json:"tables"`
}

// Table is one of a backup's.
type Table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	Rows    int64    `json:"rows"`
}

// Rows counts those of the named table, or with no name of all.
func (m Manifest) Rows(name string) (rows int64) {
	for _, table := range m.Tables {
		if name == "" || name == table.Name {
			rows += table.Rows
		}
	}
	return rows
}

func (t Table) path() string {
	return "tables/" + t.Name
}

func (t Table) quoted() string {
	return pgx.Identifier{t.Name}.Sanitize()
}

func (t Table) withColumns() string {
	columns := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		columns[i] = pgx.Identifier{column}.Sanitize()
	}
	return t.quoted() + " (" + strings.Join(columns, ", ") + ")"
}

// Progress is told how many rows there are, and returns what is told of each few that have been copied.
type Progress func(rows int64) (advance func(rows int))

// rowCounter takes COPY's text, which has a line a row.
type rowCounter func(rows int)

func (count rowCounter) Write(text []byte) (int, error) {
	count(bytes.Count(text, []byte{'\n'}))
	return len(text), nil
}

// Write copies one snapshot of the database to out. Hubs go on working meanwhile.
func Write(ctx context.Context, pool *pgxpool.Pool, out io.Writer, progress Progress) (manifest Manifest, err error) {
	archive := zip.NewWriter(out)
	err = pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		if manifest, err = describe(ctx, tx); err != nil {
			return err
		}
		counter := rowCounter(progress(manifest.Rows("")))
		for _, table := range manifest.Tables {
			file, err := archive.Create(table.path())
			if err == nil {
				_, err = tx.Conn().PgConn().CopyTo(ctx, io.MultiWriter(file, counter), "copy "+table.withColumns()+" to stdout")
			}
			if err != nil {
				return fmt.Errorf("copy %s: %w", table.Name, err)
			}
		}
		return nil
	})
	if err != nil {
		return manifest, err
	}
	file, err := archive.Create(manifestName)
	if err != nil {
		return manifest, err
	}
	if err := json.NewEncoder(file).Encode(manifest); err != nil {
		return manifest, err
	}
	return manifest, archive.Close()
}

func describe(ctx context.Context, tx pgx.Tx) (manifest Manifest, err error) {
	manifest = Manifest{Format: format, CreatedAt: time.Now().UTC().Truncate(time.Second)}
	if _, err := tx.Exec(ctx, portableText); err != nil {
		return manifest, err
	}
	if manifest.Schema, err = schemaOf(ctx, tx); err != nil {
		return manifest, err
	}
	if manifest.Schema == 0 {
		return manifest, ErrNoHub
	}
	if manifest.Tables, err = tablesOf(ctx, tx); err != nil {
		return manifest, err
	}
	for i, table := range manifest.Tables {
		if err := tx.QueryRow(ctx, "select count(*) from "+table.quoted()).Scan(&manifest.Tables[i].Rows); err != nil {
			return manifest, err
		}
	}
	return manifest, nil
}
