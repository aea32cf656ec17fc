package upgrade_test

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/transfer"
)

// fields are those of one record of an export, each as it was written.
type fields map[string]json.RawMessage

func recordsByType(t *testing.T, export io.Reader) map[string][]fields {
	t.Helper()
	records := map[string][]fields{}
	for decoder := json.NewDecoder(export); decoder.More(); {
		var line struct {
			Type string
			Data fields
		}
		require.NoError(t, decoder.Decode(&line))
		if line.Data != nil {
			records[line.Type] = append(records[line.Type], line.Data)
		}
	}
	return records
}

func TestAnExportImportsWithEveryFieldOfEveryRecord(t *testing.T) {
	t.Parallel()
	forEachRelease(t, func(t *testing.T, r release) { //nolint:thelper // It is the test's body.
		w, export := domaintest.New(t), r.read(t, "workspace.jsonl")

		_, err := w.Transfers.Import(t.Context(), w.Person, transfer.ImportRequest{Lines: strings.NewReader(export)})

		require.NoError(t, err)
		file, err := w.Transfers.Export(t.Context(), w.Person)
		require.NoError(t, err)
		defer file.Close()
		before, after := recordsByType(t, strings.NewReader(export)), recordsByType(t, file)
		require.NotEmpty(t, before)
		for kind, records := range before {
			require.Len(t, after[kind], len(records), kind)
			for i, record := range records {
				for name, value := range record {
					assert.Equal(t, string(value), string(after[kind][i][name]), "%s of %s %d", name, kind, i+1)
				}
			}
		}
	})
}
