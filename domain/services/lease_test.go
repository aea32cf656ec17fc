package services_test

import (
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
)

func TestSQLAndGoAgreeOnWhenALeaseHasLapsed(t *testing.T) {
	t.Parallel()
	w := New(t)
	workspace, now := w.Person.Workspace, w.Store.Direct(w.Person).Now
	edge := now.Add(-workspace.Lease)
	moments := []time.Time{{}, edge.Add(-time.Microsecond), edge, edge.Add(time.Microsecond), now}
	for _, renewed := range moments {
		for _, reserved := range moments {
			var inSQL bool
			row := w.Pool.QueryRow(t.Context(), "select lease_has_lapsed($1, $2, $3)",
				domain.Optional(renewed), domain.Optional(reserved), workspace.LapsedBefore(now))
			require.NoError(t, row.Scan(&inSQL))

			want := !renewed.After(edge) && !reserved.After(edge)
			assert.Equal(t, want, inSQL, "SQL: renewed %v, reserved %v", renewed, reserved)
			assert.Equal(t, want, workspace.HasLapsed(now, renewed, reserved), "Go: renewed %v, reserved %v", renewed, reserved)
		}
	}
}

func TestNoQueryHasARuleOfItsOwnForALapsedLease(t *testing.T) {
	t.Parallel()
	comparison := regexp.MustCompile(`[<>=]\s*@lapsed_before|@lapsed_before(::timestamptz)?\s*[<>=]`)
	for name, statement := range queries(t) {
		assert.NotRegexp(t, comparison, statement, "%s should call lease_has_lapsed", name)
	}
}
