package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sinaris/sinaris/cmd/internal/repo"
)

// settings are read from NAME.toml, if that is beside the repository NAME.
type settings struct {
	// Checks replace the ecosystem's. Commits take turns among them, and fall back on the first.
	// In them {files} stands for the test files that a commit changed, {folders} for the folders of its code,
	// and {test} for the name of a test that it wrote or changed.
	Checks []string `toml:"checks"`
	// Setup is run in each new checkout, and is given to `sinaris prove`.
	Setup string `toml:"setup"`
	// Prepare is run in each new checkout, and is not given to `sinaris prove`. It stands for what a developer has installed by hand.
	Prepare string `toml:"prepare"`
}

// project is a repository whose history is replayed.
type project struct {
	settings
	name, path string
	git        repo.Repo
	ecosystem  *ecosystem
	// blobs holds the contents that have been read, by object id.
	blobs map[string]string
}

// openProjects takes each path for a repository, bare or not, or else for a folder of repositories.
func (b *bench) openProjects(ctx context.Context, paths []string) ([]*project, error) {
	var projects []*project
	for _, path := range paths {
		folders, err := repositoriesAt(path)
		if err != nil {
			return nil, err
		}
		for _, folder := range folders {
			p, err := b.openProject(ctx, folder)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", folder, err)
			}
			projects = append(projects, p)
		}
	}
	if len(projects) == 0 {
		return nil, errors.New("name at least one git repository, or a folder of them")
	}
	return projects, nil
}

func repositoriesAt(path string) ([]string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if isRepository(path) {
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	var folders []string
	for _, entry := range entries {
		if folder := filepath.Join(path, entry.Name()); isRepository(folder) {
			folders = append(folders, folder)
		}
	}
	return folders, nil
}

func isRepository(folder string) bool {
	_, treeErr := os.Stat(filepath.Join(folder, ".git"))
	_, bareErr := os.Stat(filepath.Join(folder, "HEAD"))
	return treeErr == nil || bareErr == nil
}

func (b *bench) openProject(ctx context.Context, folder string) (*project, error) {
	p := &project{
		name:  strings.TrimSuffix(filepath.Base(folder), ".git"),
		path:  folder,
		git:   repo.Repo{}.WithEnv(b.variables).At(folder, ""),
		blobs: map[string]string{},
	}
	text, err := os.ReadFile(filepath.Join(filepath.Dir(folder), p.name+".toml"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&p.settings); err != nil {
		return nil, fmt.Errorf("%s.toml: %w", p.name, err)
	}
	newest, err := p.treeAt(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	if p.ecosystem, err = recognise(newest); err != nil {
		return nil, err
	}
	if len(p.Checks) == 0 {
		p.Checks = p.ecosystem.usualChecks(newest)
	}
	return p, nil
}
