package backup

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// portableText makes COPY's text the same on every server, and lifts any limit on how long it may take.
const portableText = `set local datestyle = 'ISO, YMD'; set local intervalstyle = postgres; set local client_encoding = 'UTF8';
	set local extra_float_digits = 3; set local statement_timeout = 0`

// ErrNoHub says that there is nothing to back up.
var ErrNoHub = errors.New("no Hub has used this database")

// schemaOf is 0 for a database that has never been migrated.
func schemaOf(ctx context.Context, tx pgx.Tx) (version int64, err error) {
	var isMigrated bool
	if err := tx.QueryRow(ctx, "select to_regclass('goose_db_version') is not null").Scan(&isMigrated); err != nil || !isMigrated {
		return 0, err
	}
	return version, tx.QueryRow(ctx, "select coalesce(max(version_id), 0) from goose_db_version").Scan(&version)
}

// tablesOf lists what a backup holds. Unlogged tables are for data in passing, and restoring the tasks tallies them anew.
// River's tables are in a database of the first release until it is migrated, and hold nothing that its deliveries lack.
func tablesOf(ctx context.Context, tx pgx.Tx) ([]Table, error) {
	rows, _ := tx.Query(ctx, `
		select c.relname::text, array_agg(a.attname::text order by a.attnum), 0::bigint
		from pg_class c join pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped and a.attgenerated = ''
		where c.relkind = 'r' and c.relpersistence = 'p' and c.relnamespace = current_schema()::regnamespace
			and c.relname !~ '^(river|goose)_' and c.relname <> 'task_tallies'
		group by 1 order by 1`)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Table])
}

// loadingStatements returns the statements that go before and after the rows are copied in. Tables refer to each other in circles, so
// their foreign keys are dropped and added again, which checks every row. Then each sequence goes on from its column's last value.
func loadingStatements(ctx context.Context, tx pgx.Tx) (before, after string, err error) {
	err = tx.QueryRow(ctx, `
		with keys as (
			select conrelid::regclass as relation, conname, pg_get_constraintdef(oid) as definition
			from pg_constraint where contype = 'f' and connamespace = current_schema()::regnamespace
		), counted as (
			select c.oid::regclass as relation, a.attname
			from pg_class c join pg_attribute a on a.attrelid = c.oid and a.attidentity <> ''
			where c.relkind = 'r' and c.relnamespace = current_schema()::regnamespace and c.relname !~ '^(river|goose)_'
		)
		select (select string_agg(format('alter table %s drop constraint %I;', relation, conname), '') from keys),
			concat(
				(select string_agg(format('alter table %s add constraint %I %s;', relation, conname, definition), '') from keys),
				(select string_agg(format('select setval(%L, max(%I)) from %s;', pg_get_serial_sequence(relation::text, attname), attname, relation), '')
					from counted))`).Scan(&before, &after)
	return before, after, err
}
