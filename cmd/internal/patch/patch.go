// Package patch drafts changes to a checkout without touching it, and then applies them or takes them out, all or nothing.
//
// A patch holds each file whole, before and after, so it needs no context to match and keeps every byte.
package patch

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"

	"github.com/sinaris/sinaris/domain"
)

// File is what stands at a path. A nil one is absent.
type File struct {
	Content []byte      `json:"content"`
	Mode    fs.FileMode `json:"mode"`
}

func (f *File) equals(other *File) bool {
	if f == nil || other == nil {
		return f == other
	}
	return f.Mode == other.Mode && bytes.Equal(f.Content, other.Content)
}

// Change is what becomes of one path.
type Change struct {
	Path   string `json:"path"`
	Before *File  `json:"before"`
	After  *File  `json:"after"`
	// From is the path that a new file was renamed from.
	From string `json:"from,omitempty"`
	// NewFolder is the outermost folder that has to be made for it, and that goes with it if nothing else is in it.
	NewFolder string `json:"new_folder,omitempty"`
}

// Patch is some changes, in the order of their paths.
type Patch []Change

// Paths returns every path that it touches.
func (p Patch) Paths() []string {
	return domain.Map(p, func(c Change) string { return c.Path })
}

// Digest differs for any two patches that do different things.
func (p Patch) Digest() string {
	digest := sha256.New()
	for _, c := range p {
		fmt.Fprintf(digest, "%q", c.Path)
		for _, f := range []*File{c.Before, c.After} {
			if f != nil {
				fmt.Fprintf(digest, "%o %x", f.Mode, sha256.Sum256(f.Content))
			}
			fmt.Fprintln(digest)
		}
	}
	return hex.EncodeToString(digest.Sum(nil))
}
