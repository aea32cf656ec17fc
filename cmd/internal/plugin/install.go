package plugin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/pipeline"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

const (
	mostBytes = 100 << 20
	mostFiles = 10_000
)

// Source is where a plugin comes from.
type Source struct {
	// Address is a folder, or a git URL.
	Address string
	// Path leads from there to the plugin, and may be empty.
	Path string
}

func (s Source) isRemote() bool {
	_, err := os.Stat(s.Address)
	return err != nil && strings.Contains(s.Address, ":")
}

// IsFromRepository reports whether it is likely to be someone else's text: it is fetched, or it lies in a git checkout.
func (s Source) IsFromRepository() bool {
	folder, _ := filepath.Abs(filepath.Join(s.Address, s.Path)) // One that cannot be found is refused before anyone asks.
	folder, _ = filepath.EvalSymlinks(folder)
	_, err := repo.Open(folder)
	return s.isRemote() || err == nil
}

// Install copies a plugin, checks the copy and asks consent for it. Only then does it take its place, or that of an earlier version.
func (s Folder) Install(ctx context.Context, source Source, consent func(Manifest) error) (Plugin, error) {
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return Plugin{}, err
	}
	work, err := os.MkdirTemp(string(s), ".install-")
	if err != nil {
		return Plugin{}, err
	}
	defer os.RemoveAll(work)
	from := source.Address
	if source.isRemote() {
		from = filepath.Join(work, "clone")
		if err := repo.Fetch(ctx, source.Address, from); err != nil {
			return Plugin{}, err
		}
	}
	p, err := s.stage(from, source.Path, filepath.Join(work, "new"))
	if err != nil {
		return p, domain.Errorf(domain.Invalid, "%s is no plugin that can be installed: %s", source.Address, strings.ReplaceAll(err.Error(), p.Folder+"/", "")).
			Next("a plugin is a folder with a %s; `sinaris plugin schema` says what that holds", manifestName)
	}
	if err := consent(p.Manifest); err != nil {
		return p, err
	}
	staged := p.Folder
	p.Folder = filepath.Join(string(s), p.Name)
	if err := os.Rename(p.Folder, filepath.Join(work, "old")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return p, err
	}
	return p, os.Rename(staged, p.Folder)
}

func (s Folder) stage(from, path, folder string) (p Plugin, err error) {
	p.Folder = folder
	root, err := os.OpenRoot(from)
	if err != nil {
		return p, err
	}
	defer root.Close()
	files, err := fs.Sub(root.FS(), filepath.Clean(path))
	if err != nil {
		return p, err
	}
	if _, err := fs.Stat(files, manifestName); err != nil {
		return p, errors.New("it has no " + manifestName)
	}
	if err := copyFolder(files, folder); err != nil {
		return p, err
	}
	if p.Manifest, err = readManifest(folder); err != nil {
		return p, fmt.Errorf("%s: %w", manifestName, err)
	}
	others := slices.DeleteFunc(s.List(), func(other Plugin) bool { return other.Name == p.Name })
	if err := checkNames(p, others); err != nil {
		return p, err
	}
	return p, checkFiles(p, others)
}

// copyFolder leaves git's own files out, and refuses links.
func copyFolder(files fs.FS, to string) error {
	var size, count int64
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		switch size, count = size+info.Size(), count+1; {
		case size > mostBytes || count > mostFiles:
			return fmt.Errorf("it is over %d MiB or %d files", mostBytes>>20, mostFiles)
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.IsDir():
			return os.Mkdir(filepath.Join(to, name), 0o700)
		case !info.Mode().IsRegular():
			return fmt.Errorf("%s is a link, or no plain file", name)
		}
		content, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(to, name), content, 0o600|info.Mode()&0o100)
	})
}

// checkNames sees that a plugin only adds.
func checkNames(p Plugin, others []Plugin) error {
	library := Library(others)
	for _, file := range p.Files() {
		taken, specialist := library.Entries(pipeline.NameOf(file))
		if slices.Contains(p.Specialists, file) {
			taken = specialist
		}
		if taken.Origin != "" {
			return fmt.Errorf("%s would replace one that you have (%s)", file, taken.Origin)
		}
	}
	for _, other := range others {
		for name := range p.Servers {
			if _, isTaken := other.Servers[name]; isTaken {
				return fmt.Errorf("the plugin %s has a server %s already", other.Name, name)
			}
		}
	}
	return nil
}

func checkFiles(p Plugin, others []Plugin) (err error) {
	library := Library(append(slices.Clone(others), p))
	for i := 0; i < len(p.Specialists) && err == nil; i++ {
		_, err = library.Specialist(pipeline.NameOf(p.Specialists[i]))
	}
	for i := 0; i < len(p.Pipelines) && err == nil; i++ {
		_, err = library.Pipeline(pipeline.NameOf(p.Pipelines[i]))
	}
	return err
}
