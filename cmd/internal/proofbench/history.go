package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/repo"
)

// commit is a real commit, with its content before and after.
type commit struct {
	id, parent, subject string
	before, after       tree
}

// newestCommits returns the newest commits that have one parent, and that change a test file or a file in the project's language.
func (p *project) newestCommits(ctx context.Context, limit int) ([]commit, error) {
	log, err := p.git.Git(ctx, "log", "--min-parents=1", "--max-parents=1", "--no-renames", "--name-only", "--format=%x00%H %P %s", "HEAD")
	if err != nil {
		return nil, err
	}
	var commits []commit
	for _, entry := range strings.Split(log, "\x00")[1:] {
		if len(commits) >= limit {
			break
		}
		lines := strings.Split(entry, "\n")
		if !slices.ContainsFunc(lines[1:], func(path string) bool { return p.ecosystem.isCode(path) || p.ecosystem.isTest(path) }) {
			continue
		}
		header := strings.SplitN(lines[0], " ", 3)
		c := commit{id: header[0], parent: header[1], subject: header[2]}
		if c.before, err = p.treeAt(ctx, c.parent); err != nil {
			return nil, err
		}
		if c.after, err = p.treeAt(ctx, c.id); err != nil {
			return nil, err
		}
		commits = append(commits, c)
	}
	return commits, nil
}

// blob is a file in a listing of a commit.
type blob struct {
	id, path string
	size     int
}

// treeAt returns the regular files of a commit.
func (p *project) treeAt(ctx context.Context, revision string) (tree, error) {
	listing, err := p.git.Git(ctx, "ls-tree", "-r", "-l", "-z", revision)
	if err != nil {
		return nil, err
	}
	var files []blob
	for _, record := range repo.Records(listing) {
		details, path, _ := strings.Cut(record, "\t")
		if !strings.HasPrefix(details, "100") {
			continue
		}
		file, mode := blob{path: path}, ""
		if _, err := fmt.Sscanf(details, "%s blob %s %d", &mode, &file.id, &file.size); err != nil {
			return nil, fmt.Errorf("git lists %q: %w", record, err)
		}
		files = append(files, file)
	}
	if err := p.readBlobs(ctx, files); err != nil {
		return nil, err
	}
	content := tree{}
	for _, file := range files {
		content[file.path] = p.blobs[file.id]
	}
	return content, nil
}

// readBlobs reads those contents that have not been read yet.
func (p *project) readBlobs(ctx context.Context, files []blob) error {
	sizes := map[string]int{}
	var ids []string
	for _, file := range files {
		_, isRead := p.blobs[file.id]
		if _, isListed := sizes[file.id]; !isRead && !isListed {
			ids, sizes[file.id] = append(ids, file.id), file.size
		}
	}
	for batch := range slices.Chunk(ids, 1000) {
		joined, err := p.git.Git(ctx, append([]string{"show"}, batch...)...)
		if err != nil {
			return err
		}
		joined += "\n" // Git drops the last line end, if there is one.
		for _, id := range batch {
			p.blobs[id], joined = joined[:sizes[id]], joined[sizes[id]:]
		}
	}
	return nil
}
