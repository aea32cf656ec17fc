package postgres

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sinaris/sinaris/db"
)

const anyMajor = 0

// Programs says where to look for Postgres, and where to put it if it has to be fetched.
type Programs struct {
	// Folders are glob patterns of folders that may hold initdb and postgres.
	Folders []string
	// CacheDir keeps a downloaded Postgres.
	CacheDir string
	// DownloadURL, if set, is a mirror of the pinned releases.
	DownloadURL string
}

// UsualPrograms looks on the PATH and where Debian, RPM systems and Homebrew install Postgres.
func UsualPrograms(cacheDir string) Programs {
	folders := append(filepath.SplitList(os.Getenv("PATH")),
		"/usr/lib/postgresql/*/bin",
		"/usr/pgsql-*/bin",
		"/usr/libexec/postgresql*",
		"/opt/homebrew/opt/postgresql*/bin",
		"/usr/local/opt/postgresql*/bin",
		"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
		"/Applications/Postgres.app/Contents/Versions/*/bin",
	)
	if os.Geteuid() == 0 {
		// The account that runs Postgres for root cannot read root's own folders.
		cacheDir = "/var/cache/sinaris"
	}
	return Programs{Folders: folders, CacheDir: cacheDir}
}

// OtherMajorError says that the cluster was made by a major version of Postgres that is not to be had.
type OtherMajorError struct {
	Dir               string
	Stored, Installed int
}

func (e *OtherMajorError) Error() string {
	return fmt.Sprintf("the database in %[1]s was made by Postgres %[2]d, and only Postgres %[3]d is installed; "+
		"it has not been touched. Install Postgres %[2]d to open it again, or move it to %[3]d with pg_dump, "+
		"as docs/hub.md shows under \"Moving to another Postgres version\"", e.Dir, e.Stored, e.Installed)
}

type installation struct {
	bin   string
	major int
}

// Locate returns the folder of the programs that a new cluster would use, downloading them if none are installed.
func (p Programs) Locate(ctx context.Context, log *slog.Logger) (string, error) {
	as, err := serverAccount()
	if err != nil {
		return "", err
	}
	found, err := p.find(ctx, as, anyMajor, log)
	return found.bin, err
}

// find returns an installation of the wanted major version if there is one, and otherwise the newest.
// It downloads only when nothing is installed.
func (p Programs) find(ctx context.Context, as account, wanted int, log *slog.Logger) (installation, error) {
	var usable []installation
	for _, bin := range p.candidates() {
		major, ok := probe(as, bin)
		if !ok || major < db.MinimumMajor {
			continue
		}
		if major == wanted {
			return installation{bin, major}, nil
		}
		usable = append(usable, installation{bin, major})
	}
	if cached, err := p.download(ctx, wanted, offline); err == nil {
		return cached, nil
	}
	if len(usable) > 0 {
		return slices.MaxFunc(usable, func(a, b installation) int { return cmp.Compare(a.major, b.major) }), nil
	}
	log.InfoContext(ctx, "no Postgres is installed; downloading one", "folder", p.CacheDir)
	return p.download(ctx, wanted, online)
}

func (p Programs) candidates() []string {
	var folders []string
	for _, pattern := range p.Folders {
		matches, _ := filepath.Glob(filepath.Join(pattern, "initdb")) // A PATH entry that is no pattern matches nothing.
		for _, initdb := range matches {
			if filepath.IsAbs(initdb) {
				folders = append(folders, filepath.Dir(initdb))
			}
		}
	}
	return folders
}

// probe runs the server in bin, which also shows that the account may run it.
func probe(as account, bin string) (major int, ok bool) {
	output, err := as.command(filepath.Join(bin, "postgres"), "--version").Output()
	if err != nil {
		return 0, false
	}
	version := strings.TrimPrefix(string(output), "postgres (PostgreSQL) ")
	afterDigits := strings.TrimLeft(version, "0123456789")
	major, err = strconv.Atoi(strings.TrimSuffix(version, afterDigits))
	return major, err == nil
}
