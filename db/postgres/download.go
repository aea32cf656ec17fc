package postgres

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	embedded "github.com/fergusstrange/embedded-postgres/v2"

	"github.com/sinaris/sinaris/db"
)

const downloadedMajor = 18

type reach bool

const (
	offline reach = false
	online  reach = true
)

func pinnedRelease(major int) (embedded.PostgresVersion, bool) {
	release, ok := map[int]embedded.PostgresVersion{
		15: embedded.V15, 16: embedded.V16, 17: embedded.V17, 18: embedded.V18,
	}[major]
	return release, ok
}

// download returns a checksum-pinned Postgres from the cache, fetching it first if it may.
func (p Programs) download(ctx context.Context, major int, network reach) (installation, error) {
	if major == anyMajor {
		major = downloadedMajor
	}
	release, ok := pinnedRelease(major)
	if !ok {
		return installation{}, fmt.Errorf("the database needs Postgres %d, which is not installed and cannot be downloaded", major)
	}
	if _, err := os.Stat(p.CacheDir); err != nil && network == offline {
		return installation{}, err
	}

	provider := embedded.DownloadProvider{CacheDir: p.CacheDir, BaseURL: p.DownloadURL, Offline: network == offline}
	fetched, err := provider.Acquire(ctx, embedded.BinaryRequest{Version: release, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH})
	if err != nil {
		return installation{}, fmt.Errorf("no Postgres %d or newer is installed, and downloading one failed (%w); "+
			"install it with your package manager, or pass --database-url", db.MinimumMajor, err)
	}
	// The provider's lease only guards against its own pruning, which nothing here calls.
	err = fetched.Release()
	if os.Geteuid() == 0 {
		err = errors.Join(err, openToAll(p.CacheDir, filepath.Dir(fetched.Dir)))
	}
	return installation{bin: filepath.Join(fetched.Dir, "bin"), major: major}, err
}

// openToAll lets the database's account through the folders that the provider made private.
func openToAll(folders ...string) error {
	for _, folder := range folders {
		if err := os.Chmod(folder, 0o755); err != nil { //nolint:gosec // They hold public programs and no data.
			return fmt.Errorf("open the downloaded Postgres to its account: %w", err)
		}
	}
	return nil
}
