package index

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"go.etcd.io/bbolt"
)

const (
	// mostShares is how many languages and folders a profile names.
	mostShares = 12
	// deepestManifest is in folders below the root.
	deepestManifest = 2
)

// Profile is what a checkout is made of.
type Profile struct {
	Files   int `json:"files"`
	Symbols int `json:"symbols"`
	Imports int `json:"imports"`
	Commits int `json:"commits"`
	// Languages and Layout are largest first.
	Languages    []Share  `json:"languages"`
	Layout       []Share  `json:"layout"`
	Frameworks   []string `json:"frameworks"`
	TestCommands []string `json:"test_commands"`
	// Skipped counts the files that are left out, by reason. It has none that git ignores.
	Skipped map[string]int `json:"skipped"`
}

// Share is the part of a checkout that is in one language or folder.
type Share struct {
	Name  string `json:"name"`
	Files int    `json:"files"`
	Bytes int64  `json:"bytes"`
}

type shares map[string]Share

func (s shares) add(name string, bytes int64) {
	s[name] = Share{Name: name, Files: s[name].Files + 1, Bytes: s[name].Bytes + bytes}
}

func (s shares) largest() []Share {
	all := slices.AppendSeq([]Share{}, maps.Values(s))
	slices.SortFunc(all, func(a, b Share) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Name, b.Name)) })
	return all[:min(len(all), mostShares)]
}

// Profile describes the checkout as it was at the last refresh.
func (x *Index) Profile() (Profile, error) {
	var past history
	if err := x.load(historyName, &past); err != nil {
		return Profile{}, err
	}
	p := Profile{Commits: len(past.Commits), Skipped: map[string]int{}}
	languages, layout, tools := shares{}, shares{}, toolDetector{read: x.text, present: map[string]bool{}}
	err := x.view(func(tx *bbolt.Tx) error {
		return eachRecord(tx, func(file string, r record) {
			if strings.Count(file, "/") <= deepestManifest && !r.IsTest {
				tools.present[file] = true
			}
			if r.Skipped != 0 {
				p.Skipped[r.Skipped.String()]++
				return
			}
			p.Files, p.Symbols, p.Imports = p.Files+1, p.Symbols+int(r.Symbols), p.Imports+int(r.Imports)
			if name := languageOf(file).name; name != "" {
				languages.add(name, r.Stamp.Size)
			}
			top, _, _ := strings.Cut(path.Dir(file), "/")
			layout.add(top+"/", r.Stamp.Size)
		})
	})
	p.Languages, p.Layout, p.Frameworks, p.TestCommands = languages.largest(), layout.largest(), tools.frameworks(), tools.files().TestCommands()
	return p, err
}
