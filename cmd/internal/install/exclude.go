package install

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/sinaris/sinaris/domain/agent"
)

const (
	claudeLocalSettings = ".claude/settings.local.json"
	excludePattern      = "**/" + claudeLocalSettings
	excludeLines        = "# sinaris init put a path of this machine in it.\n" + excludePattern + "\n"
)

// exclude keeps Claude Code's personal settings, which are at path, out of every commit.
func (c *accessChange) exclude(ctx context.Context, path string) error {
	wouldWork, err := c.Repo.WouldExclude(ctx, excludePattern, path)
	if err != nil {
		return err
	}
	if !wouldWork {
		return errors.New("git would commit it, and so it cannot hold a path of this machine")
	}
	if c.Repo.Ignores(ctx, path) {
		return nil
	}
	return c.editExcludes(func(text string) string { return excludeLines + text })
}

func (c *accessChange) stopExcluding() error {
	return c.editExcludes(func(text string) string { return strings.Replace(text, excludeLines, "", 1) })
}

func (c *accessChange) editExcludes(edit func(text string) string) error {
	gitFolder := newTree(c.Repo.CommonFolder())
	f, err := gitFolder.read("info/exclude")
	if err != nil {
		return err
	}
	if f.text = edit(f.text); !f.isChanged() {
		return nil
	}
	if err := c.save(gitFolder, f); err != nil {
		return err
	}
	c.note(agent.Claude, filepath.Join(gitFolder.root, f.path), Updated, nil)
	return nil
}
