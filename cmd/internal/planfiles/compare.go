package planfiles

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
)

// State is how a checkout's document differs from what is published.
type State string

// The states.
const (
	Unpublished State = "unpublished"
	// Changed is an edit of the published revision, and Behind a text that was not made from it.
	Changed State = "changed"
	Behind  State = "behind"
	// Renamed is the text of a document with another key.
	Renamed    State = "renamed"
	Missing    State = "missing"
	Unreadable State = "unreadable"
)

// Difference is one document that is not as published.
type Difference struct {
	Kind  document.Kind `json:"kind"`
	Path  string        `json:"path"`
	State State         `json:"state"`
	// ID and Revision are those of the published document, if there is one.
	ID       string `json:"id,omitempty"`
	Revision int32  `json:"revision,omitempty"`
}

// IsAhead reports whether publishing the document is what would remove the difference.
func (d Difference) IsAhead() bool {
	return d.State == Unpublished || d.State == Changed
}

// Compare returns the documents of some kinds that differ from the published ones.
func (c Checkout) Compare(ctx context.Context, published []plan.Published, kinds ...document.Kind) ([]Difference, error) {
	differences := []Difference{}
	for _, kind := range kinds {
		pairs, err := c.pairUp(kind, published)
		if err != nil {
			return nil, err
		}
		for _, pair := range pairs {
			if state := c.stateOf(ctx, kind, pair, published); state != "" {
				differences = append(differences, Difference{Kind: kind, Path: pair.path(kind), State: state, ID: pair.ID, Revision: pair.Revision})
			}
		}
	}
	return differences, nil
}

// pair is a published document and its files here. Either may be absent.
type pair struct {
	plan.Published
	local []string
}

func (p pair) path(kind document.Kind) string {
	switch {
	case kind == document.GuideKind:
		return kind.Folder()
	case len(p.local) > 0:
		return p.local[0]
	default:
		return p.Paths[0]
	}
}

func (c Checkout) pairUp(kind document.Kind, published []plan.Published) (pairs []pair, err error) {
	paths, err := c.List(kind)
	local := map[string][]string{}
	for _, file := range paths {
		local[kind.Key(file)] = append(local[kind.Key(file)], file)
	}
	for _, doc := range published {
		if doc.Kind != kind {
			continue
		}
		files := local[doc.Key]
		delete(local, doc.Key)
		if files == nil {
			files = slices.DeleteFunc(slices.Clone(doc.Paths), func(file string) bool { return !c.has(file) })
		}
		pairs = append(pairs, pair{Published: doc, local: files})
	}
	for _, file := range paths {
		if files, isLeft := local[kind.Key(file)]; isLeft {
			pairs = append(pairs, pair{local: files})
			delete(local, kind.Key(file))
		}
	}
	return pairs, err
}

// has reports whether a path that the Hub gave is a file of this checkout.
func (c Checkout) has(file string) bool {
	info, err := os.Stat(c.locate(file))
	return filepath.IsLocal(file) && err == nil && info.Mode().IsRegular()
}

func (c Checkout) stateOf(ctx context.Context, kind document.Kind, p pair, published []plan.Published) State {
	switch {
	case p.Rejected:
		return ""
	case len(p.local) == 0:
		return Missing
	}
	files, err := c.read(p.local)
	switch {
	case err != nil:
		return Unreadable
	case files.Digest() == p.Digest:
		return ""
	case p.Revision == 0 && slices.ContainsFunc(published, func(other plan.Published) bool { return other.Digest == files.Digest() }):
		return Renamed
	case p.Revision == 0:
		return Unpublished
	case !slices.Contains(p.Earlier, files.Digest()) && c.HasHeld(ctx, kind, files, Revision{Digest: p.Digest, Paths: p.Paths}):
		return Changed
	default:
		return Behind
	}
}
