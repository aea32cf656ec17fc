package repo

import (
	"context"
	"strings"
)

// Head is what is checked out. Commit is empty before the first one, and Branch when none is.
type Head struct {
	Commit, Branch string
}

type status struct {
	Head
	// dirty holds the files that differ from the commit or the index, and those that are untracked and not ignored.
	dirty []dirtyFile
}

type dirtyFile struct {
	// path is from the working tree's root.
	path string
	// mode is that of the file as git sees it, or empty if it is untracked.
	mode string
	// indexed is the mode and object that the index has for it, if it is a plain file there.
	indexed string
	// isStaged says that the index has it as it is.
	isStaged bool
}

const (
	deletedMode   = "000000"
	submoduleMode = "160000"
)

func (r Repo) status(ctx context.Context) (status, error) {
	output, err := r.Git(ctx, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
		"--untracked-files=all", "--ignore-submodules=dirty", "--", r.scope())
	var s status
	for _, record := range Records(output) {
		switch kind, rest, _ := strings.Cut(record, " "); kind {
		case "#":
			s.readHeader(rest)
		case "1":
			fields := strings.SplitN(rest, " ", 8)
			f := dirtyFile{path: fields[7], mode: fields[4], isStaged: fields[0][1] == '.'}
			if strings.HasPrefix(fields[3], "100") {
				f.indexed = fields[3] + " " + fields[6]
			}
			s.dirty = append(s.dirty, f)
		case "u":
			fields := strings.SplitN(rest, " ", 10)
			s.dirty = append(s.dirty, dirtyFile{path: fields[9], mode: fields[5]})
		case "?":
			if !strings.HasSuffix(rest, "/") { // That is another repository, and no content of this one.
				s.dirty = append(s.dirty, dirtyFile{path: rest})
			}
		}
	}
	return s, err
}

func (h *Head) readHeader(header string) {
	switch name, value, _ := strings.Cut(header, " "); {
	case name == "branch.oid" && value != "(initial)":
		h.Commit = value
	case name == "branch.head" && value != "(detached)":
		h.Branch = value
	}
}
