package portable

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/sinaris/sinaris/db/query"
)

const (
	withMe = "with me as (select $1::uuid as workspace_id, $2::uuid as user_id)"
	// sameText makes times and numbers read the same on every server, and lifts any limit on how long the work may take.
	sameText = "set local timezone = 'UTC'; set local extra_float_digits = 1; set local statement_timeout = 0"
)

// Scope is a workspace, and the user who moves it.
type Scope struct {
	Conn            query.DBTX
	Workspace, User uuid.UUID
}

// Dump gives each record as JSON, which is only valid during the call. The connection should be in a snapshot.
func (s Scope) Dump(ctx context.Context, each func(kind string, data []byte) error) error {
	if _, err := s.Conn.Exec(ctx, sameText); err != nil {
		return err
	}
	for _, kind := range Kinds() {
		var data pgtype.DriverBytes
		rows, _ := s.Conn.Query(ctx, kind.selection(), pgx.QueryExecModeExec, s.Workspace, s.User) // The rows have its error.
		if _, err := pgx.ForEachRow(rows, []any{&data}, func() error { return each(kind.Name, data) }); err != nil {
			return fmt.Errorf("export %s: %w", kind.Table, err)
		}
	}
	return nil
}

func (k Kind) selection() string {
	fields := k.Fields()
	for i, field := range fields {
		fields[i] = cmp.Or(k.out[field], "t."+field) + " as " + field
	}
	return fmt.Sprintf("%s select (select to_json(r)::text from (select %s) r) from me, %s t where t.workspace_id = $1 and (%s) order by %s",
		withMe, strings.Join(fields, ", "), cmp.Or(k.source, k.Table), cmp.Or(k.where, "true"), k.order)
}
