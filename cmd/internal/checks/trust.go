package checks

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
)

// Trusted is the checks of one workspace that were typed on this machine, or that a person has trusted here.
// Each is an empty file that is named by its hash, so writers need no lock.
type Trusted struct {
	dir string
}

// TrustedIn returns the list that is kept in a user's data folder.
func TrustedIn(data string, workspace uuid.UUID) Trusted {
	return Trusted{dir: filepath.Join(data, "trusted-checks", workspace.String())}
}

// AllowedIn returns the list of commands that a person has allowed to run on what a pipeline writes.
func AllowedIn(data string, workspace uuid.UUID) Trusted {
	return Trusted{dir: filepath.Join(data, "allowed-checks", workspace.String())}
}

func (t Trusted) fileOf(command string) string {
	digest := sha256.Sum256([]byte(domain.Prose(command)))
	return filepath.Join(t.dir, hex.EncodeToString(digest[:]))
}

// Add trusts some commands from now on.
func (t Trusted) Add(commands []string) error {
	for _, command := range commands {
		if err := os.MkdirAll(t.dir, 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(t.fileOf(command), nil, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// Unknown returns the commands that are not on the list.
func (t Trusted) Unknown(commands []string) []string {
	return slices.DeleteFunc(slices.Clone(commands), func(command string) bool {
		_, err := os.Stat(t.fileOf(command))
		return err == nil
	})
}
