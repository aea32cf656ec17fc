package task

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task/paths"
)

// Work is where an attempt's changes are, as its client reports that.
type Work struct {
	Branch    string   `json:"branch,omitempty"`
	Commit    string   `json:"commit,omitempty" doc:"The last commit since the claim that has some of them. Absent if none is committed."`
	Files     []string `json:"files,omitempty" doc:"The first 1,000 files that have changed since the claim. One outside the checkout's folder starts with ../."`
	MoreFiles int      `json:"more_files,omitempty" doc:"How many more there are."`
	Shared    []string `json:"shared_files,omitempty" doc:"In a shared checkout, those of the files that may be another task's work."`
}

// An [Omissions] names files until it has this many bytes of names.
const mostOmittedBytes = 512 << 10

// Omissions are the changed files of which a diff does not have all.
type Omissions struct {
	Omitted     []string `json:"omitted_files,omitempty" doc:"The changed files that the diff lacks, or has a part of: binary ones, and those that did not fit."`
	MoreOmitted int      `json:"more_omitted_files,omitempty" doc:"How many more there are, past 512 KiB of names."`
}

// OmissionsOf names as many of some files as fit.
func OmissionsOf(files []string) Omissions {
	size := 0
	for i, file := range files {
		if size += len(file) + 1; size > mostOmittedBytes {
			return Omissions{Omitted: files[:i], MoreOmitted: len(files) - i}
		}
	}
	return Omissions{Omitted: files}
}

// ChangeReport is what a completed attempt changed.
type ChangeReport struct {
	Work
	Omissions
	Diff      string `json:"diff,omitempty" doc:"A unified diff of up to 256 KiB, with secrets taken out."`
	Truncated bool   `json:"truncated,omitempty" doc:"Whether the diff was cut to fit."`
	Content   string `json:"content,omitempty" doc:"For work in a worktree: a digest of all that it would land, which a landing after a review must match."`
}

// Change is a [ChangeReport] as it is kept, less its diff.
type Change struct {
	Work
	Omissions
	Empty     bool     `json:"empty,omitempty" doc:"Whether nothing changed. It then has no commit."`
	Outside   []string `json:"outside_paths,omitempty" doc:"The files that the task's paths do not cover."`
	Truncated bool     `json:"truncated,omitempty"`
	Content   string   `json:"content,omitempty"`
	Landed    *Landed  `json:"landed,omitempty"`
}

// Whereabouts returns the branch and the commit that have the change now. Either may be empty.
func (c Change) Whereabouts() (branch, commit string) {
	switch {
	case c.Landed != nil:
		return c.Landed.Branch, c.Landed.Commit
	case c.Empty:
		return "", ""
	default:
		return c.Branch, c.Commit
	}
}

// Cautions returns a line for each thing that a reviewer should know before reading the diff.
func (c Change) Cautions() (cautions []string) {
	add := func(words string, files []string) {
		if len(files) > 0 {
			cautions = append(cautions, words+": "+strings.Join(files, ", "))
		}
	}
	add("outside its paths", domain.Without(c.Outside, c.Shared))
	if c.Truncated {
		cautions = append(cautions, "The diff is cut at its limit.")
	}
	omitted := c.Omitted
	if c.MoreOmitted > 0 {
		omitted = append(slices.Clip(omitted), "and "+domain.Counted(c.MoreOmitted, "more file"))
	}
	add("the diff lacks all or part of", omitted)
	return cautions
}

// ChangeResult is a task's latest change.
type ChangeResult struct {
	Attempt int32  `json:"attempt"`
	Change  Change `json:"change"`
	Diff    string `json:"diff"`
}

// CheckpointRequest saves where an attempt stands, for whoever carries on.
type CheckpointRequest struct {
	Message string `json:"message" doc:"What is done, as Markdown."`
	Next    string `json:"next,omitempty" doc:"What is left to do."`
	Work
}

// Checkpoint is an attempt's latest [CheckpointRequest].
type Checkpoint struct {
	CheckpointRequest
	CreatedAt time.Time `json:"created_at"`
}

// String says where the work is and what it touches, on one line.
func (w Work) String() string {
	var parts []string
	if w.Branch != "" {
		parts = append(parts, "branch "+w.Branch)
	}
	if w.Commit != "" {
		parts = append(parts, fmt.Sprintf("commit %.12s", w.Commit))
	}
	if len(w.Files) > 0 {
		parts = append(parts, "files "+strings.Join(w.Files, ", "))
	}
	if len(w.Shared) > 0 {
		parts = append(parts, "possibly another task's: "+strings.Join(w.Shared, ", "))
	}
	if w.MoreFiles > 0 {
		parts = append(parts, domain.Counted(w.MoreFiles, "more file"))
	}
	return strings.Join(parts, "; ")
}

// Check refuses a report that is over the limits, or whose commit is malformed.
func (w Work) Check() error {
	problems := []error{
		domain.CheckText("branch", w.Branch, domain.MaxTitleLength), proof.CheckCommit(w.Commit),
		domain.CheckCount("files", len(w.Files), domain.MaxChangedFiles), domain.CheckCount("shared files", len(w.Shared), domain.MaxChangedFiles),
	}
	for _, file := range slices.Concat(w.Files, w.Shared) {
		problems = append(problems, domain.CheckText("file", file, domain.MaxLineLength))
	}
	return domain.FirstProblem(problems...)
}

// store stores the diff and notes the files, and returns the rest for the attempt's end.
func (r ChangeReport) store(ctx context.Context, tx *store.Tx, task Task) (*Change, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	if err := domain.CheckText("content", r.Content, domain.MaxLineLength); err != nil {
		return nil, err
	}
	diff := domain.Storable(r.Diff)
	change := Change{Work: r.Work, Content: r.Content, Empty: len(r.Files) == 0 && diff == "", Outside: paths.Outside(task.Paths, r.Files)}
	change.Truncated = r.Truncated || len(diff) > domain.MaxDiffBytes
	change.Omissions = OmissionsOf(domain.Map(domain.Distinct(append(filesCutFrom(diff, r.Files), r.Omitted...)), domain.Storable))
	change.MoreOmitted += max(r.MoreOmitted, 0)
	if change.Empty {
		change.Commit = ""
		return &change, nil
	}
	files := slices.DeleteFunc(domain.Without(r.Files, r.Shared), func(file string) bool { return len(file) > domain.MaxPathBytes })
	err := tx.TaskFilesAdd(ctx, query.TaskFilesAddParams{WorkspaceID: tx.Actor.Workspace.ID, Paths: files, TaskID: int64(task.ID), Now: tx.Now})
	if err != nil {
		return nil, err
	}
	return &change, tx.AttemptDiffAdd(ctx, query.AttemptDiffAddParams{
		WorkspaceID: tx.Actor.Workspace.ID, TaskID: int64(task.ID), Attempt: task.Attempt, Diff: domain.Head(diff, domain.MaxDiffBytes),
	})
}

// filesCutFrom returns the files of which the Hub keeps less than a client has sent.
func filesCutFrom(diff string, files []string) []string {
	if len(diff) <= domain.MaxDiffBytes {
		return nil
	}
	whole := diff[:max(strings.LastIndex(diff[:domain.MaxDiffBytes], "\ndiff --git "), 0)]
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return strings.Contains(whole, "diff --git a/"+file+" b/") })
}

// ReplaceChange makes a report the change of a task's latest attempt, which has ended. The caller holds the task's row.
func ReplaceChange(ctx context.Context, tx *store.Tx, task Task, report ChangeReport) error {
	change, err := report.store(ctx, tx, task)
	if err != nil {
		return err
	}
	return tx.AttemptSetChange(ctx, query.AttemptSetChangeParams{
		WorkspaceID: tx.Actor.Workspace.ID, TaskID: int64(task.ID), Number: task.Attempt, Change: encode(change),
	})
}

// ShowChange returns what a task's latest completion changed, with its diff.
func (s *Service) ShowChange(ctx context.Context, actor domain.Actor, reference string) (ChangeResult, error) {
	if err := actor.Require(domain.Read); err != nil {
		return ChangeResult{}, err
	}
	tx := s.store.Direct(actor)
	task, err := Find(ctx, tx, reference)
	if err != nil {
		return ChangeResult{}, err
	}
	row, err := tx.AttemptGetLatestChange(ctx, actor.Workspace.ID, int64(task.ID))
	if db.IsMissing(err) {
		err = domain.Errorf(domain.NotFound, "no change has been reported for %s", task.ID).Next("one is sent when a task is completed in a git checkout")
	}
	if err != nil {
		return ChangeResult{}, err
	}
	result := ChangeResult{Attempt: row.Number, Diff: row.Diff}
	return result, json.Unmarshal(row.Change, &result.Change)
}

// Landed is where a task's work has gone.
type Landed struct {
	Branch string `json:"branch"`
	Commit string `json:"commit"`
}
