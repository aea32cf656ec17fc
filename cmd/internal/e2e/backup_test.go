package e2e_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/hub"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	. "github.com/sinaris/sinaris/domain/domaintest"
)

// contents is what a workspace's readers see.
func (s shell) contents() (all []string) {
	s.tb.Helper()
	for _, args := range [][]string{{"task", "list"}, {"task", "show", "T-1"}, {"entry", "list", "T-1"}, {"event", "list"}, {"member", "list"}} {
		all = append(all, string(run[json.RawMessage](s, args...)))
	}
	return all
}

func TestABackupOfARunningHubRestoresWholeIntoANewHome(t *testing.T) {
	t.Parallel()
	p, file := newShell(t).startProject(), filepath.Join(t.TempDir(), "hub.backup")
	p.must("import", "beads", writeBacklog(t, 40, true))
	p.must("entry", "append", "T-1", "--body", "Tabs\tand\nlines, a \\. and \\N, and 🌍")
	p.must("task", "note", "T-1", "--body", "A note")
	token := run[access.IssuedToken](p.shell, "token", "create", "--name", "kept").Secret
	before, head := p.contents(), run[struct{ Head string }](p.shell, "audit", "verify").Head

	assert.EqualValues(t, 40, run[struct{ Backup hub.Backup }](p.shell, "backup", file).Backup.Tasks)

	info, err := os.Stat(file)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
	for name, fresh := range map[string]shell{"never started": newShell(t), "started once": newShell(t).withOutsideDatabase()} {
		if fresh = fresh.with("SINARIS_WORKSPACE=" + p.workspace); name == "started once" {
			fresh.must("hub", "--detach")
			for _, s := range []shell{fresh, fresh.with("SINARIS_HOME=" + t.TempDir())} {
				_, err := try[struct{}](s, "restore", file)
				assert.Contains(t, Refused(t, domain.InvalidTransition, err).Message, "is running")
			}
			fresh.must("hub", "stop")
		}
		fresh.must("restore", file)
		_, err := try[struct{}](fresh, "restore", file)
		assert.Contains(t, Refused(t, domain.InvalidTransition, err).Message, "of its own")
		fresh.must("backup", filepath.Join(t.TempDir(), "while-stopped"))
		fresh.must("hub", "--detach")

		assert.Equal(t, before, fresh.with("SINARIS_TOKEN="+token).contents(), name)
		fresh.must("audit", "verify", "--head", head)
		fresh.must("task", "note", "T-1", "--body", "Work goes on")
	}
}

func TestADamagedBackupIsRefusedWithNothingChanged(t *testing.T) {
	t.Parallel()
	p, file := newShell(t).withOutsideDatabase().startProject(), filepath.Join(t.TempDir(), "hub.backup")
	p.must("import", "beads", writeBacklog(t, 40, true))
	p.must("backup", file)
	whole, err := os.ReadFile(file)
	require.NoError(t, err)
	flipped := slices.Clone(whole)
	flipped[bytes.Index(whole, []byte("tables/tasks"))+100] ^= 1
	fresh := newShell(t)

	for _, damaged := range [][]byte{whole[:len(whole)/2], whole[:len(whole)-1], flipped, []byte("notes")} {
		require.NoError(t, os.WriteFile(file, damaged, 0o600))
		_, err := try[struct{}](fresh, "restore", file)
		assert.Contains(t, Refused(t, domain.Invalid, err).Message, "nothing was changed")
	}

	assert.NoDirExists(t, filepath.Join(fresh.home, "postgres"))
	_, err = try[struct{}](p.shell, "backup", file)
	assert.Contains(t, Refused(t, domain.Invalid, err).Message, "is no backup")
	_, err = try[struct{}](fresh, "backup", file+"2")
	Refused(t, domain.NotFound, err)
}
