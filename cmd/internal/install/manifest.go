package install

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
)

const (
	manifestPath   = ".sinaris/assets.json"
	manifestFormat = 1
)

// manifest is what was installed. It is committed, so that every clone can tell an edit from an older version.
type manifest struct {
	Format  int          `json:"format"`
	Version string       `json:"version"`
	Hosts   []agent.Host `json:"hosts"`
	Pieces  []record     `json:"pieces"`
	// Created holds the shared files that did not exist before, and that go when nothing is left in them.
	Created []string `json:"created"`
	// Empty holds, as PATH#AT, the user's own JSON containers and files that had nothing in them before, and that stay.
	Empty []string `json:"empty,omitempty"`
}

type record struct {
	Place
	Digest string `json:"digest"`
}

func digestOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// readManifest returns the zero value if there is none, and fails for one that this version must not act on.
func (t *tree) readManifest(version string) (m manifest, err error) {
	f, err := t.read(manifestPath)
	if err == nil && f.existed {
		err = json.Unmarshal([]byte(f.text), &m)
	}
	isUnknown := func(host agent.Host) bool { return !slices.Contains(agent.Hosts(), host) }
	switch {
	case err != nil:
		return manifest{}, domain.Errorf(domain.Invalid, "%s cannot be read: %s", manifestPath, err).Next("restore it from git, or run `sinaris init --force`")
	case f.existed && (m.Format != manifestFormat || compareVersions(m.Version, version) > 0 || slices.ContainsFunc(m.Hosts, isUnknown)):
		return m, domain.Errorf(domain.Invalid, "the assets here are from sinaris %.50s, and this is %s", m.Version, version).
			Next("upgrade sinaris; or run `sinaris init --force`, which puts this version's in their place")
	}
	return m, nil
}

// compareVersions takes no notice of build metadata.
func compareVersions(a, b string) int {
	return semver.Compare("v"+strings.TrimPrefix(a, "v"), "v"+strings.TrimPrefix(b, "v"))
}

func publicPart(version string) string {
	return strings.TrimPrefix(semver.Canonical("v"+strings.TrimPrefix(version, "v")), "v")
}

func (m manifest) digestAt(place Place) string {
	if i := slices.IndexFunc(m.Pieces, func(r record) bool { return r.Place == place }); i >= 0 {
		return m.Pieces[i].Digest
	}
	return ""
}

// text has one line for each piece, which keeps its diffs short.
func (m manifest) text() string {
	head := struct {
		manifest
		Pieces []record `json:"pieces,omitempty"`
	}{manifest: m}
	lines := strings.Join(domain.Map(m.Pieces, func(r record) string { return encode(r) }), ",\n    ")
	return strings.TrimSuffix(indented("", encode(head), ""), "\n}") + ",\n  \"pieces\": [\n    " + lines + "\n  ]\n}\n"
}

// mayBeOurs keeps a manifest, which is someone else's text, from naming the user's own file or setting for removal.
func (r record) mayBeOurs() bool {
	switch r.Kind {
	case WholeFile:
		return strings.Contains(r.Path, "/skills/sinaris-") || strings.Contains(r.Path, "/skills/sx-") || strings.HasSuffix(r.Path, "/sinaris.js")
	case Member:
		return strings.HasSuffix(r.At, "/sinaris")
	default:
		return r.Kind == Block || r.Kind == Hook
	}
}
