package upgrade_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

// release is a folder of testdata, with the facts that it states.
type release struct {
	folder string

	Token          string `json:"token"`
	Email          string `json:"email"`
	Password       string `json:"password"`
	AuditHead      string `json:"audit_head"`
	Workspace      string `json:"workspace"`
	PendingWebhook string `json:"pending_webhook"`
}

func (r release) path(name string) string {
	return filepath.Join(r.folder, name)
}

func (r release) read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(r.path(name))
	require.NoError(t, err)
	return string(content)
}

func forEachRelease(t *testing.T, test func(*testing.T, release)) {
	t.Helper()
	folders, err := filepath.Glob("testdata/version-*")
	require.NoError(t, err)
	require.NotEmpty(t, folders)
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			r := release{folder: folder}
			require.NoError(t, json.Unmarshal([]byte(r.read(t, "facts.json")), &r))
			test(t, r)
		})
	}
}
