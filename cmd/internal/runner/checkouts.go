package runner

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"
	"github.com/google/uuid"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/cmd/internal/config"
)

// Checkout is one in which the user has run init, and so lets sessions be woken.
type Checkout struct {
	Root      string    `json:"root"`
	Workspace uuid.UUID `json:"workspace"`
	// Server is the address of the workspace's Hub, or empty for the home's own.
	Server string `json:"server"`
}

func checkoutsDir(home config.Home) string {
	return filepath.Join(home.Data, "runner", "checkouts")
}

func checkoutFile(home config.Home, root string) string {
	digest := sha256.Sum256([]byte(root))
	return filepath.Join(checkoutsDir(home), hex.EncodeToString(digest[:16])+".json")
}

// Enrol lets runners work in a checkout, for its present workspace alone.
func Enrol(home config.Home, c Checkout) (err error) {
	if c.Root, err = filepath.EvalSymlinks(c.Root); err != nil {
		return err
	}
	content, err := json.Marshal(c)
	if err == nil {
		err = os.MkdirAll(checkoutsDir(home), 0o700)
	}
	if err != nil {
		return err
	}
	return renameio.WriteFile(checkoutFile(home, c.Root), content, 0o600)
}

// Withdraw undoes [Enrol].
func Withdraw(home config.Home, root string) error {
	root, err := filepath.EvalSymlinks(root)
	if err == nil {
		err = os.Remove(checkoutFile(home, root))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Enrolled returns the checkouts of one Hub that are still there.
func Enrolled(home config.Home, server string) (checkouts []Checkout) {
	entries, _ := os.ReadDir(checkoutsDir(home)) // There is none before the first init.
	for _, entry := range entries {
		var c Checkout
		content, err := os.ReadFile(filepath.Join(checkoutsDir(home), entry.Name()))
		if err != nil || json.Unmarshal(content, &c) != nil || c.Server != server {
			continue
		}
		if _, err := os.Stat(c.Root); err == nil {
			checkouts = append(checkouts, c)
		}
	}
	return checkouts
}

// Holding returns the root of the working tree that a folder is in, if that is one of the checkouts or a git worktree of one.
func Holding(checkouts []Checkout, folder string) (root string, err error) {
	if folder, err = filepath.EvalSymlinks(folder); err != nil {
		return "", err
	}
	root = checkout.Find(folder).Root
	for _, c := range checkouts {
		if root == c.Root || slices.Contains(checkout.InOtherWorktrees(c.Root), root) {
			return root, nil
		}
	}
	return "", fmt.Errorf("%s is in no checkout where this user has run `sinaris init`", folder)
}
