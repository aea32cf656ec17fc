package plugin

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/mcpclient"
	"github.com/sinaris/sinaris/cmd/internal/pipeline"
	"github.com/sinaris/sinaris/domain"
	record "github.com/sinaris/sinaris/domain/pipeline"
)

// Plugin is one that is installed, or is about to be.
type Plugin struct {
	Manifest
	Folder  string `json:"folder"`
	Problem string `json:"problem,omitempty"`
}

// Folder is the folder of a user's plugins.
type Folder string

// FolderIn returns that in a user's data folder.
func FolderIn(data string) Folder {
	return Folder(filepath.Join(data, "plugins"))
}

// List returns them by name.
func (s Folder) List() []Plugin {
	plugins := []Plugin{}
	entries, _ := os.ReadDir(string(s)) // There is none before the first is installed.
	for _, entry := range entries {
		if !record.IsName(entry.Name()) {
			continue
		}
		p := Plugin{Folder: filepath.Join(string(s), entry.Name())}
		var err error
		if p.Manifest, err = readManifest(p.Folder); err != nil {
			p.Manifest, p.Problem = Manifest{}, err.Error()
		}
		p.Name = entry.Name()
		plugins = append(plugins, p)
	}
	return plugins
}

// Remove deletes a plugin's copy.
func (s Folder) Remove(name string) (Plugin, error) {
	for _, p := range s.List() {
		if strings.EqualFold(p.Name, name) {
			return p, os.RemoveAll(p.Folder)
		}
	}
	return Plugin{}, domain.Errorf(domain.NotFound, "no plugin %.100q is installed", name).Next("sinaris plugin list")
}

// Library returns the built-in pipelines and specialists, with those of some plugins.
func Library(plugins []Plugin) pipeline.Library {
	library := pipeline.NewLibrary()
	for _, p := range plugins {
		library.AddFiles(p.Folder, p.Files())
	}
	return library
}

// AddServers adds those of some plugins to the user's own, which win.
func AddServers(servers mcpclient.Servers, plugins []Plugin) {
	for _, p := range plugins {
		for name, server := range p.Servers {
			if _, isOwn := servers[name]; !isOwn {
				server.Folder = p.Folder
				servers[name] = server
			}
		}
	}
}
