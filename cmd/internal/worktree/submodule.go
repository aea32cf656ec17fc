package worktree

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/domain"
)

// pinsPrefix holds, in a submodule, the commits and tags that it was given. They came from elsewhere, so they are no one's only copy.
const pinsPrefix = "refs/sinaris/pins/"

// submodule is one that .gitmodules names.
type submodule struct {
	name, path, commit string
}

func submodulesOf(ctx context.Context, tree repo.Repo) (submodules []submodule, err error) {
	if !exists(filepath.Join(tree.Top(), ".gitmodules")) {
		return nil, nil
	}
	settings, err := tree.Git(ctx, "config", "--file=.gitmodules", "--list", "-z")
	if err != nil {
		return nil, err
	}
	entries, err := indexOf(ctx, tree)
	if err != nil {
		return nil, err
	}
	for _, record := range repo.Records(settings) {
		key, value, _ := strings.Cut(record, "\n")
		name, isPath := strings.CutSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		if !isPath {
			continue
		}
		if i := slices.IndexFunc(entries, func(e indexEntry) bool { return e.mode == submoduleMode && e.path == value && !e.isSparse }); i >= 0 {
			submodules = append(submodules, submodule{name: name, path: value, commit: entries[i].object})
		}
	}
	return submodules, nil
}

// fillSubmodules makes each submodule of a tree a repository of its own, from the one in the user's checkout if that has it.
// `git submodule update` would fetch each from its remote for every tree, and keep it where it is deleted with the tree's admin folder.
func (p *Pool) fillSubmodules(ctx context.Context, tree repo.Repo, source string, isOwn bool) error {
	submodules, err := submodulesOf(ctx, tree)
	if err != nil {
		return err
	}
	for _, s := range submodules {
		own, theirs := tree.At(filepath.Join(tree.Top(), s.path), ""), tree.At(filepath.Join(source, s.path), "")
		var err error
		switch {
		case !isRepository(own):
			err = p.cloneSubmodule(ctx, tree, s, own, theirs)
		case isOwn && own.Tip(ctx) != s.commit:
			err = checkOutPin(ctx, own, theirs, s.commit)
		}
		if err == nil && isRepository(own) {
			err = p.fillSubmodules(ctx, own, theirs.Top(), isOwn)
		}
		switch {
		case err == nil:
		case isRepository(theirs) || ctx.Err() != nil:
			return domain.Errorf(domain.Invalid, "the set-up could not fill the submodule %s: %s", s.path, err).
				Next("run `git submodule update --init --recursive` in %s, and mend what it names", source)
		default: // The user does without it too.
			p.warn(fmt.Sprintf("the submodule %s is empty, as it is in %s: %s", s.path, source, err))
		}
	}
	return nil
}

func isRepository(r repo.Repo) bool {
	return exists(filepath.Join(r.Top(), ".git"))
}

func (p *Pool) cloneSubmodule(ctx context.Context, tree repo.Repo, s submodule, own, theirs repo.Repo) (err error) {
	address, err := p.addressOf(ctx, tree, s, theirs)
	if err != nil || address == "" {
		return err
	}
	defer func() {
		if err != nil {
			_ = removeAll(filepath.Join(own.Top(), ".git")) // It is ours, and half made.
		}
	}()
	format := "sha1"
	if len(s.commit) == 2*sha256.Size {
		format = "sha256"
	}
	if _, err := tree.Git(ctx, "init", "--quiet", "--object-format="+format, "--", own.Top()); err != nil {
		return err
	}
	if _, err := own.Git(ctx, "remote", "add", "--", "origin", address); err != nil {
		return err
	}
	return checkOutPin(ctx, own, theirs, s.commit)
}

// addressOf returns where a submodule is fetched from, or "" for one that the project does not want filled.
func (p *Pool) addressOf(ctx context.Context, tree repo.Repo, s submodule, theirs repo.Repo) (string, error) {
	if isRepository(theirs) {
		address, _ := theirs.Git(ctx, "config", "remote.origin.url") // It may have none.
		return cmp.Or(address, theirs.Top()), nil
	}
	if update, _ := tree.Git(ctx, "config", "--file=.gitmodules", "submodule."+s.name+".update"); update == "none" { // Few have the setting.
		return "", nil
	}
	unlock, err := p.lock(ctx)
	if err != nil {
		return "", err
	}
	defer unlock()
	if _, err := tree.Git(ctx, "submodule", "--quiet", "init", "--", s.path); err != nil {
		return "", err
	}
	return tree.Git(ctx, "config", "submodule."+s.name+".url")
}

// checkOutPin has a submodule fetch a commit, from the user's own copy before its remote, and check it out. It overwrites nothing.
func checkOutPin(ctx context.Context, own, theirs repo.Repo, commit string) error {
	has := func() bool {
		_, err := own.Resolve(ctx, commit)
		return err == nil
	}
	remote := own
	if isRepository(theirs) {
		// A fetch that fails is made up for by the next, and the last one's failure is reported.
		_ = fetch(ctx, own, theirs.Top(), "+refs/remotes/origin/*:refs/remotes/origin/*", "+refs/tags/*:refs/tags/*", "+refs/tags/*:"+pinsPrefix+"tags/*")
		if !has() {
			_ = fetch(ctx, own, theirs.Top(), commit)
		}
	} else {
		// The address is the repository's text and not the user's, so git allows it only what it allows any submodule.
		remote = own.WithEnv(append(own.Environ(), "GIT_PROTOCOL_FROM_USER=0"))
	}
	if !has() {
		_ = fetch(ctx, remote, "origin")
	}
	if !has() {
		if err := fetch(ctx, remote, "origin", commit); err != nil {
			return err
		}
	}
	if _, err := own.Git(ctx, "update-ref", pinsPrefix+commit, commit); err != nil {
		return err
	}
	return switchTo(ctx, own, commit)
}

func switchTo(ctx context.Context, r repo.Repo, commit string) error {
	_, err := r.Git(ctx, "checkout", "--quiet", "--detach", "--no-overwrite-ignore", "--no-recurse-submodules", commit, "--")
	return err
}

func fetch(ctx context.Context, r repo.Repo, from string, refs ...string) error {
	_, err := r.Git(ctx, append([]string{"fetch", "--quiet", "--no-write-fetch-head", "--no-recurse-submodules", "--update-shallow", "--", from}, refs...)...)
	return err
}

// relinkSubmodules mends those that `git submodule update` has filled, after their tree or its admin folder has moved.
// Git ties each to its folder below the admin folder by relative paths.
func relinkSubmodules(ctx context.Context, tree repo.Repo, admin string) error {
	submodules, err := submodulesOf(ctx, tree)
	if err != nil {
		return err
	}
	for _, s := range submodules {
		own, folder := tree.At(filepath.Join(tree.Top(), s.path), ""), filepath.Join(admin, "modules", s.name)
		pointer := filepath.Join(own.Top(), ".git")
		if info, err := os.Lstat(pointer); err != nil || info.IsDir() || !filepath.IsLocal(s.name) || !exists(folder) {
			continue
		}
		if _, err := tree.Git(ctx, "config", "--file="+filepath.Join(folder, "config"), "core.worktree", own.Top()); err != nil {
			return err
		}
		if err := os.WriteFile(pointer, []byte("gitdir: "+folder+"\n"), 0o600); err != nil {
			return err
		}
		if err := relinkSubmodules(ctx, own, folder); err != nil {
			return err
		}
	}
	return nil
}

// requirePushed refuses work that points a submodule at a commit which its remote lacks, since no other clone could check that out.
func (w Worktree) requirePushed(ctx context.Context, changes []change) error {
	for _, c := range changes {
		own := w.tree.At(filepath.Join(w.tree.Top(), c.path), "")
		if c.newMode != submoduleMode || !isRepository(own) {
			continue
		}
		isPushed := func() bool {
			holder, _ := own.Git(ctx, "for-each-ref", "--count=1", "--contains="+c.newObject, "refs/remotes/") // It fails for a commit that it lacks.
			return holder != ""
		}
		if isPushed() || (fetch(ctx, own, "origin") == nil && isPushed()) || isTaggedOnRemote(ctx, own, c.newObject) {
			continue
		}
		return domain.Errorf(domain.InvalidTransition, "%s points the submodule %s at the commit %.12s, which its remote lacks, so no one else could fetch it",
			w.Branch, c.path, c.newObject).Next("push that commit from %s, and land again", own.Top()).With(domain.Details{Files: []string{c.path}})
	}
	return nil
}

func isTaggedOnRemote(ctx context.Context, own repo.Repo, commit string) bool {
	tags, _ := own.Git(ctx, "ls-remote", "--tags", "origin") // With no remote, there are none.
	return strings.Contains(tags, commit)
}

// followSubmodules moves the submodules of the target's checkout to where a landing has pointed them, if they were where they had been pointed.
func (p *Pool) followSubmodules(ctx context.Context, checkout repo.Repo, from string, changes []change) {
	for _, c := range changes {
		theirs := checkout.At(filepath.Join(checkout.Top(), c.path), "")
		if c.newMode != submoduleMode || !isRepository(theirs) || theirs.Tip(ctx) != c.oldObject {
			continue
		}
		err := fetch(ctx, theirs, filepath.Join(from, c.path), c.newObject)
		if err == nil {
			err = switchTo(ctx, theirs, c.newObject)
		}
		if err != nil {
			p.warn(fmt.Sprintf("the submodule %s is behind until you run `git submodule update` in %s: %s", c.path, checkout.Top(), err))
		}
	}
}
