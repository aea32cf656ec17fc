package judge

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"time"
)

// Memory keeps runs in clean copies for a few days, by command and content, in a folder of the user's. The zero value keeps none.
// A run that it fails to keep or to find is only made again.
type Memory struct {
	dir string
}

// rememberedDays is short, since a tool that has been upgraded is not noticed.
const rememberedDays = 3

// MemoryIn returns the one in a user's data folder.
func MemoryIn(data string) Memory {
	return Memory{dir: filepath.Join(data, "judged")}
}

// days returns the folders that are not too old, today's first.
func (m Memory) days() (folders []string) {
	for age := range rememberedDays {
		folders = append(folders, filepath.Join(m.dir, time.Now().UTC().AddDate(0, 0, -age).Format(time.DateOnly)))
	}
	return folders
}

func fileOf(key string) string {
	digest := sha256.Sum256([]byte(key))
	return hex.EncodeToString(digest[:]) + ".json"
}

func (m Memory) recall(key string) (known outcome, isKnown bool) {
	if m.dir == "" {
		return known, false
	}
	for _, day := range m.days() {
		if content, err := os.ReadFile(filepath.Join(day, fileOf(key))); err == nil {
			isKnown = json.Unmarshal(content, &known) == nil
			return known, isKnown
		}
	}
	return known, false
}

func (m Memory) keep(key string, made outcome) {
	if m.dir == "" {
		return
	}
	days := m.days()
	entries, _ := os.ReadDir(m.dir)
	for _, entry := range entries {
		if day := filepath.Join(m.dir, entry.Name()); entry.IsDir() && day < days[len(days)-1] {
			_ = os.RemoveAll(day)
		}
	}
	made.Output = ""
	if content, err := json.Marshal(made); err == nil && os.MkdirAll(days[0], 0o700) == nil {
		// The data folder may lie in the checkout, whose fingerprint must not change by this.
		_ = os.WriteFile(filepath.Join(m.dir, ".gitignore"), []byte("*\n"), 0o600)
		_ = os.WriteFile(filepath.Join(days[0], fileOf(key)), content, 0o600) // Half of one is no JSON.
	}
}
