// Package plugin installs folders that add specialists, pipelines and MCP servers. No code of a plugin runs in this process.
package plugin

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sinaris/sinaris/cmd/internal/mcpclient"
)

const manifestName = "plugin.json"

// Manifest is a plugin's plugin.json.
type Manifest struct {
	Schema      string            `json:"$schema,omitempty"`
	Name        string            `json:"name"`
	Version     string            `json:"version"`
	Description string            `json:"description"`
	Specialists []string          `json:"specialists,omitempty" jsonschema:"Markdown files of the plugin. Each is named as its file is."`
	Pipelines   []string          `json:"pipelines,omitempty" jsonschema:"TOML files of the plugin. Each is named as its file is."`
	Servers     mcpclient.Servers `json:"mcp_servers,omitempty" jsonschema:"By name. A command starts in the plugin's folder."`
}

// Files returns those of its specialists and pipelines.
func (m Manifest) Files() []string {
	return slices.Concat(m.Specialists, m.Pipelines)
}

// Schema returns what a manifest is checked against.
func Schema() (*jsonschema.Schema, error) {
	schema, err := jsonschema.For[Manifest](nil)
	if err != nil {
		return nil, err
	}
	const path = `^([\w-][\w.-]*/)*[\w-]+`
	schema.Schema, schema.Title = "https://json-schema.org/draft/2020-12/schema", "Sinaris plugin"
	schema.Properties["name"].Pattern = `^[a-z][a-z0-9_-]{0,59}$`
	schema.Properties["version"].MinLength = new(1)
	schema.Properties["specialists"].Items.Pattern = path + `\.md$`
	schema.Properties["pipelines"].Items.Pattern = path + `\.toml$`
	return schema, nil
}

func readManifest(folder string) (m Manifest, err error) {
	content, err := os.ReadFile(filepath.Join(folder, manifestName))
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	}
	if err == nil {
		content, err = hujson.Standardize(content)
	}
	if err == nil {
		err = validate(content)
	}
	if err == nil {
		err = json.Unmarshal(content, &m)
	}
	if err != nil {
		return m, err
	}
	return m, m.Servers.Check()
}

func validate(content []byte) error {
	schema, err := Schema()
	if err != nil {
		return err
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return err
	}
	var value any
	if err := json.Unmarshal(content, &value); err != nil {
		return err
	}
	return resolved.Validate(value)
}
