package db

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/exaring/otelpgx"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"
	"go.opentelemetry.io/otel/trace"
)

// MinimumMajor is the oldest Postgres that the schema runs on.
const MinimumMajor = 15

const minimumPoolSize = 16

// Option changes how a pool connects.
type Option func(*pgx.ConnConfig)

// Traced adds a span for each statement, without its values, to whatever trace runs it. It does nothing with no provider.
func Traced(provider trace.TracerProvider) Option {
	return func(config *pgx.ConnConfig) {
		if provider != nil {
			config.Tracer = otelpgx.NewTracer(otelpgx.WithTracerProvider(provider), otelpgx.WithSpanNameFunc(statementName))
		}
	}
}

// statementName is the name that sqlc puts before a statement, or else its first word.
func statementName(statement string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(statement, "-- name: "), " ")
	return name
}

// Open connects to the database at url and checks that its server is new enough.
func Open(ctx context.Context, url string, options ...Option) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("read the database URL: %w", err)
	}
	config.MaxConns = max(config.MaxConns, minimumPoolSize)
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 10 * time.Second
	}
	config.ConnConfig.RuntimeParams["application_name"] = "sinaris"
	// Every statement is short; compiling one costs more than running it.
	config.ConnConfig.RuntimeParams["jit"] = "off"
	config.AfterConnect = registerTypes
	for _, option := range options {
		option(config.ConnConfig)
	}

	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("connect to Postgres: %w", err)
	}
	if err := checkVersion(ctx, pool); err != nil {
		pool.Close()
		return nil, err
	}
	return pool, nil
}

func registerTypes(_ context.Context, conn *pgx.Conn) error {
	conn.TypeMap().RegisterType(&pgtype.Type{
		Name:  "timestamptz",
		OID:   pgtype.TimestamptzOID,
		Codec: &pgtype.TimestamptzCodec{ScanLocation: time.UTC},
	})
	conn.TypeMap().RegisterType(&pgtype.Type{Name: "uuid", OID: pgtype.UUIDOID, Codec: uuidCodec{}})
	return nil
}

func checkVersion(ctx context.Context, pool *pgxpool.Pool) error {
	var major int
	err := pool.QueryRow(ctx, "select current_setting('server_version_num')::int / 10000").Scan(&major)
	if err != nil {
		return fmt.Errorf("connect to Postgres: %w", err)
	}
	if major < MinimumMajor {
		return fmt.Errorf("the database runs Postgres %d, and Sinaris needs %d or newer", major, MinimumMajor)
	}
	return nil
}

// IsMissing reports whether err says that a query found no row.
func IsMissing(err error) bool {
	return errors.Is(err, pgx.ErrNoRows)
}

// IgnoreMissing returns err, or nil if it only says that a query found no row.
func IgnoreMissing(err error) error {
	if IsMissing(err) {
		return nil
	}
	return err
}

// IsUnreachable reports whether err says that no connection to Postgres could be made, or that one was lost.
func IsUnreachable(err error) bool {
	_, isUnmade := errors.AsType[*pgconn.ConnectError](err)
	_, isBroken := errors.AsType[*net.OpError](err)
	isEnded := errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed) || isOfClass(err, "57P") || isOfClass(err, "08")
	return isUnmade || isBroken || isEnded
}

// IsViolation reports whether err says that a statement broke a constraint.
func IsViolation(err error) bool {
	return isOfClass(err, "23")
}

// IsBadValue reports whether err says that Postgres cannot hold a value that it was given.
func IsBadValue(err error) bool {
	return isOfClass(err, "22") || isOfClass(err, "54")
}

func isOfClass(err error, class string) bool {
	refusal, isRefusal := errors.AsType[*pgconn.PgError](err)
	return isRefusal && strings.HasPrefix(refusal.Code, class)
}
