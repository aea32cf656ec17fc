package judge

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/split"
	"github.com/sinaris/sinaris/domain"
)

// requireStill refuses content that has changed while the checks ran, unless the checks did that themselves.
// What they write is known from their runs in a copy, where no one else is typing.
func (j *judgement) requireStill(ctx context.Context, after repo.Snapshot, content repo.Content) error {
	if after.Tree == j.before.Tree {
		return nil
	}
	then, err := j.Repo.ReadTree(ctx, j.before.Tree)
	if err != nil {
		return err
	}
	now, err := j.Repo.ReadTree(ctx, after.Tree)
	if err != nil {
		return err
	}
	var edited []string
	rewritten := map[string]repo.Entry{}
	for _, file := range now.ChangedFrom(then) {
		switch {
		case !j.isStamped(file, content), j.mayBeOutput(file):
		case !j.isWrittenByChecks(file, !then.Has(file)):
			edited = append(edited, file)
		case then.Has(file):
			rewritten[file] = now.Entries[file]
		}
	}
	if len(edited) > 0 {
		return editedMeanwhile(edited)
	}
	return j.requireRewriteToPass(ctx, rewritten)
}

// isStamped reports whether the fingerprint covers a file.
func (j *judgement) isStamped(file string, content repo.Content) bool {
	name, isInside := strings.CutPrefix(file, j.Repo.Prefix())
	if content.Matches(j.Paths) {
		return isInside && repo.Covering(j.Paths)(name)
	}
	return isInside && repo.Covering(nil)(name)
}

// mayBeOutput is for a check that does not get through in a copy, where what it writes is then not seen.
func (j *judgement) mayBeOutput(file string) bool {
	isData := !j.change.Base.Has(file) && !split.IsCode(file) && split.KindByName(file) == split.Work
	return isData && slices.ContainsFunc(j.cases, (*checkCase).failsInCopy)
}

// isWrittenByChecks takes a new file for a check's own if that writes one like it under another name, since a name may have the time in it.
func (j *judgement) isWrittenByChecks(file string, isNew bool) bool {
	isAlike := func(written string) bool {
		return written == file || (isNew && areAlike(written, file) && !j.change.Result.Has(written) && !j.isInOwnTree(written))
	}
	return slices.ContainsFunc(j.cases, func(c *checkCase) bool { return slices.ContainsFunc(c.result.Wrote, isAlike) })
}

// areAlike reports whether two paths have the same extension, the same depth and the same first folder.
func areAlike(a, b string) bool {
	first, second := strings.Split(a, "/"), strings.Split(b, "/")
	return path.Ext(a) == path.Ext(b) && len(first) == len(second) && (len(first) == 1 || first[0] == second[0])
}

func (j *judgement) isInOwnTree(file string) bool {
	return !repo.ChangedAt(path.Join(j.Repo.Top(), file)).IsZero()
}

// requireRewriteToPass is for files that a check rewrites, as a formatter does. Someone else may have edited one too, so they are tried as they are now.
func (j *judgement) requireRewriteToPass(ctx context.Context, rewritten map[string]repo.Entry) error {
	if len(rewritten) == 0 {
		return nil
	}
	tree, err := j.change.Result.With(ctx, rewritten)
	if err != nil {
		return err
	}
	for _, c := range j.cases {
		if c.failsInCopy() {
			continue
		}
		again, err := c.try(ctx, Result, tree, c.check)
		if err != nil {
			return err
		}
		if !again.HasPassed() {
			return editedMeanwhile(tree.ChangedFrom(j.change.Result))
		}
	}
	return nil
}

func editedMeanwhile(files []string) error {
	return domain.Errorf(domain.ProofRequired, "nothing is proved, because %s changed while the checks ran", listed(files)).
		Next("run this again once nothing is being edited").With(domain.Details{Files: firstOf(files)})
}
