package install

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
)

// grantsFile lies in git's own folder, so it is never committed, and moves with the project. OpenCode's plugin reads it.
const grantsFile = "sinaris-access.json"

// grant is a folder that we have let a host into. One that the user had allowed already has none, and so is never taken back.
type grant struct {
	Host   agent.Host `json:"host"`
	Folder string     `json:"folder"`
	// Project is where the repository's main working tree was then.
	Project string `json:"project"`
	// IsNewFile says that the host's settings file was made for it.
	IsNewFile bool `json:"new_file,omitempty"`
}

// AccessRequest says which hosts should be able to work in a repository's worktrees while they run in its checkout.
type AccessRequest struct {
	Repo repo.Repo
	// Folder holds the worktrees.
	Folder string
	// Allow are let in. Keep stay as they are, and all others lose what we gave them.
	Allow, Keep []agent.Host
	DryRun      bool
}

// AccessOutcome is what happens to the file that lets one host in.
type AccessOutcome struct {
	Host agent.Host `json:"host"`
	Outcome
}

type accessChange struct {
	AccessRequest
	grants   []grant
	outcomes []AccessOutcome
}

// ChangeAccess edits the hosts' settings on this machine. A file that it cannot edit is skipped, with the reason.
//
// A grant for a folder that the repository had under an earlier name stays as long as its host does, since worktrees may be left there.
func ChangeAccess(ctx context.Context, request AccessRequest) ([]AccessOutcome, error) {
	c := accessChange{AccessRequest: request}
	gitFolder := newTree(request.Repo.CommonFolder())
	record, err := gitFolder.read(grantsFile)
	if err == nil && record.existed {
		err = json.Unmarshal([]byte(record.text), &c.grants)
	}
	if err != nil {
		path := filepath.Join(gitFolder.root, grantsFile)
		return nil, domain.Errorf(domain.Invalid, "%s cannot be read: %s", path, err).Next("delete it, and run `sinaris init`")
	}
	// Copilot takes no folder that does not exist.
	if len(request.Allow) > 0 && !request.DryRun {
		if err := os.MkdirAll(request.Folder, 0o700); err != nil {
			return nil, err
		}
	}

	// The latest goes first, so that the grant which made a file is the one that empties it.
	for _, old := range slices.Backward(slices.Clone(c.grants)) {
		if !slices.Contains(request.Allow, old.Host) && !slices.Contains(request.Keep, old.Host) {
			c.revoke(old)
		}
	}
	for _, host := range request.Allow {
		c.allow(ctx, grant{Host: host, Folder: request.Folder, Project: projectOf(request.Repo)})
	}

	if record.isRemoved = len(c.grants) == 0; !record.isRemoved {
		record.text = indented("", encode(c.grants), "") + "\n"
	}
	return c.outcomes, c.save(gitFolder, record)
}

// projectOf returns the root of the main working tree, by which Copilot knows all of a repository's.
func projectOf(r repo.Repo) string {
	if common := r.CommonFolder(); filepath.Base(common) == ".git" {
		return filepath.Dir(common)
	}
	top := r.Root()
	for prefix := filepath.Clean(r.Prefix()); prefix != "."; prefix = filepath.Dir(prefix) {
		top = filepath.Dir(top)
	}
	return repo.Resolved(top)
}

// folderList is a list of folders in a host's settings.
type folderList struct {
	tree   *tree
	path   string
	editor editor
}

// listFor returns false for a host that has no such list.
func (c *accessChange) listFor(g grant) (folderList, bool) {
	inJSON := func(names ...string) editor {
		return jsonEditor{piece{Place: Place{Kind: element, At: names[len(names)-1]}, names: names, want: encode(g.Folder), seed: emptyObject}}
	}
	ofUser := func(name string, e editor) folderList {
		// It is often a link into a repository of the user's settings.
		path := resolve(filepath.Join(hosts.SettingsFolder(g.Host), name), mostLinks)
		return folderList{newTree(filepath.Dir(path)), filepath.Base(path), e}
	}
	switch g.Host {
	case agent.Claude:
		return folderList{newTree(c.Repo.Root()), claudeLocalSettings, inJSON("permissions", "additionalDirectories")}, true
	case agent.Codex:
		return ofUser("config.toml", writableRoot(g.Folder)), true
	case agent.Copilot:
		return ofUser("permissions-config.json", inJSON("locations", g.Project, "allowed_directories")), true
	default:
		return folderList{}, false
	}
}

func (c *accessChange) allow(ctx context.Context, g grant) {
	isSame := func(known grant) bool { return known.Host == g.Host && known.Folder == g.Folder }
	isRecorded := slices.ContainsFunc(c.grants, isSame)
	list, hasList := c.listFor(g)
	switch {
	case hasList:
		action, err := c.add(ctx, g.Host, list)
		c.note(g.Host, filepath.Join(list.tree.root, list.path), action, err)
		g.IsNewFile = action == Created
		if err == nil && action != "" && !isRecorded {
			c.grants = append(c.grants, g)
		}
	case g.Host == agent.OpenCode && !isRecorded:
		c.note(g.Host, filepath.Join(c.Repo.CommonFolder(), grantsFile), Updated, nil)
		c.grants = append(c.grants, g)
	}
}

// add returns no action if the list has the folder.
func (c *accessChange) add(ctx context.Context, host agent.Host, list folderList) (Action, error) {
	f, err := list.tree.read(list.path)
	if err != nil {
		return "", err
	}
	present, err := list.editor.read(f.text)
	if err != nil || present != "" {
		return "", err
	}
	if f.text, err = list.editor.write(f.text); err != nil {
		return "", err
	}
	if host == agent.Claude {
		if err := c.exclude(ctx, f.path); err != nil {
			return "", err
		}
	}
	if f.existed {
		return Updated, c.save(list.tree, f)
	}
	return Created, c.save(list.tree, f)
}

func (c *accessChange) revoke(g grant) {
	path, action := filepath.Join(c.Repo.CommonFolder(), grantsFile), Updated
	var err error
	if list, hasList := c.listFor(g); hasList {
		path = filepath.Join(list.tree.root, list.path)
		action, err = c.remove(g, list)
	}
	c.note(g.Host, path, action, err)
	// What could not be removed stays on record, so that it still can be.
	if err == nil {
		c.grants = slices.DeleteFunc(c.grants, func(known grant) bool { return known == g })
	}
}

// remove returns no action if the list lacks the folder.
func (c *accessChange) remove(g grant, list folderList) (Action, error) {
	f, err := list.tree.read(list.path)
	if err != nil || !f.existed {
		return "", err
	}
	present, err := list.editor.read(f.text)
	if err != nil || present == "" {
		return "", err
	}
	if f.text, err = list.editor.remove(f.text); err != nil {
		return "", err
	}
	if f.isRemoved = g.IsNewFile && isBare(f.text); !f.isRemoved {
		return Updated, c.save(list.tree, f)
	}
	if err := c.save(list.tree, f); err != nil || g.Host != agent.Claude {
		return Removed, err
	}
	return Removed, c.stopExcluding()
}

func (c *accessChange) save(t *tree, f *file) error {
	if c.DryRun || !f.isChanged() {
		return nil
	}
	return t.save(f)
}

func (c *accessChange) note(host agent.Host, path string, action Action, err error) {
	outcome := AccessOutcome{host, Outcome{Path: path, Action: action}}
	if err != nil {
		outcome.Action, outcome.Reason = Skipped, err.Error()
	}
	if outcome.Action != "" && !slices.Contains(c.outcomes, outcome) {
		c.outcomes = append(c.outcomes, outcome)
	}
}
