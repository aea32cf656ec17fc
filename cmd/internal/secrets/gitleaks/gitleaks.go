// Package gitleaks holds the detection rules of https://github.com/gitleaks/gitleaks, as data and under the LICENSE in this folder.
// Importing that module for them would link its whole configuration stack, and slow the start of every command.
//
// `make generate` extracts them from the release that the Makefile pins.
package gitleaks

import (
	_ "embed"

	"github.com/pelletier/go-toml/v2"
)

//go:embed rules.toml
var rulesFile []byte

// Rule finds one kind of secret, in a text that has one of its keywords.
type Rule struct {
	ID       string   `toml:"id"`
	Regex    string   `toml:"regex"`
	Keywords []string `toml:"keywords"`
	// Entropy is the least, in bits a character, that tells a secret from a word.
	Entropy     float64 `toml:"entropy,omitempty"`
	SecretGroup int     `toml:"secretGroup,omitempty"`
}

// File is the part of gitleaks' configuration that is used here.
type File struct {
	Rules []Rule `toml:"rules"`
}

// Rules reads the rules.
func Rules() ([]Rule, error) {
	var file File
	err := toml.Unmarshal(rulesFile, &file)
	return file.Rules, err
}
