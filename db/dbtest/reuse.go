package dbtest

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/sinaris/sinaris/db"
)

// emptying deletes every row, and returns how many those were. Replica mode turns triggers and foreign keys off.
// Of a database whose tables, functions or migrations have been changed, it gives another shape than before.
const emptying = `
	create function pg_temp.empty(out deleted bigint, out shape text) language plpgsql as $$
	declare
		each record;
		rows bigint;
	begin
		set local session_replication_role = replica;
		deleted := 0;
		for each in select oid::regclass as name, relkind from pg_class
			where relnamespace = 'public'::regnamespace and relkind in ('r', 'S') and relname not like 'goose%'
		loop
			if each.relkind = 'S' then
				perform setval(each.name, 1, false);
			elsif pg_relation_size(each.name) > 0 then
				execute 'delete from ' || each.name;
				get diagnostics rows = row_count;
				deleted := deleted + rows;
			end if;
		end loop;
		shape := concat_ws(' ',
			(select count(*) || ' ' || max(xmin::text::bigint) || ' ' || sum(reltuples) from pg_class where relnamespace = 'public'::regnamespace),
			(select count(*) || ' ' || max(xmin::text::bigint) from pg_trigger),
			(select count(*) || ' ' || max(xmin::text::bigint) from pg_constraint),
			(select count(*) from pg_extension), (select count(*) from goose_db_version),
			(select count(*) from pg_db_role_setting s join pg_database d on d.oid = s.setdatabase where d.datname = current_database()));
	end $$`

// mostRowsForReuse keeps the dead rows of a large test from changing the plans of the next.
const mostRowsForReuse = 2000

// spare is a migrated database with no rows, and connections that have prepared their statements.
type spare struct {
	name, shape string
	pool        *pgxpool.Pool
	// keeper is the connection that empties it.
	keeper *pgx.Conn
}

// patience is how long a test waits for a spare, once the process has one for each processor, before it makes another.
// More would only run beside those, with caches of their own to fill. But their tests may be waiting too, or need a second.
const patience = 2 * time.Second

// spares are those of this process.
var spares = struct { //nolint:gochecknoglobals // It is what the tests of a package share.
	count atomic.Int64
	// idle holds those that no test has at present.
	idle chan spare
}{idle: make(chan spare, mostConnections)}

// Borrow is [New], but the database may have served an earlier test, and been emptied. Filling the caches of new connections
// costs more than most tests do. A database is dropped instead if its test has failed, changed its schema, or filled it.
func Borrow(tb testing.TB) *pgxpool.Pool {
	tb.Helper()
	s, err := takeSpare(context.WithoutCancel(tb.Context()), runFolderOf(tb))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		ctx := context.Background()
		if !tb.Failed() && s.pool.Stat().AcquiredConns() == 0 {
			if deleted, shape, err := s.empty(ctx); err == nil && shape == s.shape && deleted <= mostRowsForReuse {
				spares.idle <- s
				return
			}
		}
		if err := s.drop(ctx, runFolderOf(tb)); err != nil {
			tb.Error(err)
		}
	})
	return s.pool
}

func takeSpare(ctx context.Context, folder string) (spare, error) {
	select {
	case s := <-spares.idle:
		return s, nil
	default:
	}
	if spares.count.Add(1) <= int64(runtime.GOMAXPROCS(0)) {
		return newSpare(ctx, folder)
	}
	spares.count.Add(-1)
	select {
	case s := <-spares.idle:
		return s, nil
	case <-time.After(patience):
		spares.count.Add(1)
		return newSpare(ctx, folder)
	}
}

func newSpare(ctx context.Context, folder string) (s spare, err error) {
	var url string
	if s.name, url, err = createDatabase(ctx, folder, template); err != nil {
		return s, err
	}
	if s.pool, err = db.Open(ctx, url); err != nil {
		return s, err
	}
	if s.keeper, err = pgx.Connect(ctx, url); err != nil {
		return s, err
	}
	if _, err := s.keeper.Exec(ctx, "set lock_timeout = '1s'; "+emptying); err != nil {
		return s, err
	}
	_, s.shape, err = s.empty(ctx)
	return s, err
}

func (s spare) empty(ctx context.Context) (deleted int, shape string, err error) {
	err = s.keeper.QueryRow(ctx, "select * from pg_temp.empty()").Scan(&deleted, &shape)
	return deleted, shape, err
}

func (s spare) drop(ctx context.Context, folder string) error {
	spares.count.Add(-1)
	s.pool.Close()
	return errors.Join(s.keeper.Close(ctx), dropDatabase(ctx, folder, s.name))
}

// dropSpares is for when no test runs any more.
func dropSpares(folder string) (err error) {
	for range len(spares.idle) {
		s := <-spares.idle
		err = errors.Join(err, s.drop(context.Background(), folder))
	}
	return err
}
