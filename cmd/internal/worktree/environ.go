package worktree

import (
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

// Ranges of ports are cut from a stretch that lies below those which Linux and macOS hand out themselves.
const (
	lowestPort   = 20_000
	portsPerTree = 20
	portRanges   = 600
)

// Ports is the range that is a tree's own, so that servers in two trees can run side by side.
type Ports struct {
	First int `json:"first"`
	Last  int `json:"last"`
}

// freePorts returns a range that no other tree of this user has, unless all are taken.
// It starts from a hash of the slot, so that other users and homes on the machine seldom get the same.
func freePorts(s slot) Ports {
	isTaken := map[int]bool{}
	for _, folder := range poolsBeside(filepath.Dir(s.top())) {
		for _, other := range slotsIn(folder) {
			isTaken[other.note().Ports.First] = true
		}
	}
	start := int(crc32.ChecksumIEEE([]byte(s)) % portRanges)
	first := 0
	for i := range portRanges {
		if first = lowestPort + (start+i)%portRanges*portsPerTree; !isTaken[first] {
			break
		}
	}
	return Ports{First: first, Last: first + portsPerTree - 1}
}

// Tree is a working tree of the pool, as a place to run commands in.
type Tree struct {
	repo.Repo
	slot slot
	// source is the user's own checkout, and others are all working trees but this one.
	source string
	others []string
	// loan is set in a [Copy].
	loan Loan
}

func (p *Pool) treeAt(top string, s slot, trees []checkedOut, target string) Tree {
	t := Tree{Repo: p.here.At(top, p.here.Prefix()), slot: s, source: sourceOf(trees, target)}
	for _, other := range trees {
		if other.top != top && !other.isBare {
			t.others = append(t.others, other.top)
		}
	}
	return t
}

// Source returns the user's own checkout, which the tree copies from.
func (t Tree) Source() repo.Repo {
	return t.At(t.source, t.Prefix())
}

// whole is the tree with nothing left out, even if the checkout is one folder of it.
func (t Tree) whole() repo.Repo {
	return t.At(t.Top(), "")
}

// Environ returns the variables for a command in this tree: its ports, and search paths that lead here and not into another tree.
// A virtualenv or node_modules/.bin of the main checkout would otherwise test that checkout's code.
func (t Tree) Environ() []string {
	searchPaths := []string{
		"PATH", "VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT", "PYTHONPATH", "NODE_PATH", "GOWORK",
		"CARGO_TARGET_DIR", "BUNDLE_GEMFILE", "RUBYLIB", "PERL5LIB", "CLASSPATH",
	}
	env := t.Repo.Environ()
	for i, variable := range env {
		if name, value, _ := strings.Cut(variable, "="); slices.Contains(searchPaths, name) {
			env[i] = name + "=" + strings.Join(domain.Map(filepath.SplitList(value), t.counterpart), string(filepath.ListSeparator))
		}
	}
	env = append(env, "SINARIS_MAIN_CHECKOUT="+filepath.Join(t.source, t.Prefix()))
	if ports := t.slot.note().Ports; ports.First != 0 {
		env = append(env, "SINARIS_PORT="+strconv.Itoa(ports.First), "SINARIS_LAST_PORT="+strconv.Itoa(ports.Last))
	}
	return env
}

// counterpart returns the same place in this tree, for a path in another.
func (t Tree) counterpart(path string) string {
	if !filepath.IsAbs(path) {
		return path
	}
	home, _ := os.UserHomeDir() // With none, no checkout holds it.
	resolved := repo.Resolved(path)
	for _, other := range t.others {
		// A checkout that is the home folder holds the user's programs too.
		if relative, err := filepath.Rel(other, resolved); err == nil && filepath.IsLocal(relative) && !holds(other, home) {
			return filepath.Join(t.Top(), relative)
		}
	}
	return path
}
