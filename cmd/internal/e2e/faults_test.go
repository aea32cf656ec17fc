//go:build faults

package e2e_test

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var (
	faultSeed = flag.Uint64("seed", 1, "what fixes the order of the faults, and each session's choices")
	faultTime = flag.Duration("soak", 0, "how long to go on, after one fault of each kind")
	stallTime = flag.Duration("stall", 3*time.Second, "the longest that a socket goes unread")
)

func TestFaultsBreakNoPromise(t *testing.T) {
	r, begun := newRig(t, filepath.Join(bin, "sinaris"), *faultSeed), time.Now()
	for pass := 1; pass == 1 || time.Since(begun) < *faultTime; pass++ {
		kinds := faults()
		r.random.Shuffle(len(kinds), func(i, j int) { kinds[i], kinds[j] = kinds[j], kinds[i] })
		for _, f := range kinds {
			r.under(func() { f.inject(r) })
			require.Empty(t, r.check(), "with the seed %d, in pass %d, after %s", *faultSeed, pass, f.name)
		}
		lost := slices.DeleteFunc(slices.Clone(r.history.acts), func(a act) bool { return a.refusal != "claim_lost" })
		t.Logf("%s: %d faults, %d writes, %d retries, %d claims lost to a lapse, %d events; the Hubs have %.0f and %.0f MB",
			time.Since(begun).Round(time.Second), pass*len(kinds), len(r.history.acts), r.history.retries.Load(), len(lost), len(r.watchers[0].seen()),
			memoryMB(t, r.hubs[0].cmd.Process.Pid, "VmRSS"), memoryMB(t, r.hubs[1].cmd.Process.Pid, "VmRSS"))
	}
}

// buildWithout builds a Hub in which one file has a safeguard taken out.
func buildWithout(t *testing.T, file, safeguard, instead string) string {
	t.Helper()
	original, err := filepath.Abs(filepath.Join("../../..", file))
	require.NoError(t, err)
	source, err := os.ReadFile(original)
	require.NoError(t, err)
	require.Contains(t, string(source), safeguard)
	dir := t.TempDir()
	overlay, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{original: dir + "/edited.go"}})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(dir+"/edited.go", []byte(strings.Replace(string(source), safeguard, instead, 1)), 0o644))
	require.NoError(t, os.WriteFile(dir+"/overlay.json", overlay, 0o644))
	cmd := exec.CommandContext(t.Context(), "go", "build", "-overlay", dir+"/overlay.json", "-o", dir+"/", "../../sinaris")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return filepath.Join(dir, "sinaris")
}

func TestTheHarnessCatchesAHubThatLacksASafeguard(t *testing.T) {
	for name, c := range map[string]struct{ file, safeguard, instead, violation string }{
		"the fence of an owner": {"domain/task/attempt.go", "case task.IsHeldBy(tx.Actor),", "case task.Status == InProgress,", "one owner"},
		"the graph's lock":      {"db/query/lock.sql.go", "pg_advisory_xact_lock(3, hashtext($1::uuid::text))", "$1::uuid", "stored readiness"},
		"receipts":              {"domain/store/receipt.go", `request.Key != ""`, "false", "stored 2 times"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, buildWithout(t, c.file, c.safeguard, c.instead), *faultSeed)
			const mostRounds = 60
			for range mostRounds {
				r.under(func() {})
				breaches := r.check()
				if i := slices.IndexFunc(breaches, func(violation string) bool { return strings.Contains(violation, c.violation) }); i >= 0 {
					t.Logf("after %d writes: %s", len(r.history.acts), breaches[i])
					return
				}
			}
			t.Fatalf("it was not caught in %d writes", len(r.history.acts))
		})
	}
}
