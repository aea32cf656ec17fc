package transfer

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"

	"github.com/sinaris/sinaris/db/portable"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/billing"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
)

// ImportRequest is an export, on its way in.
type ImportRequest struct {
	Lines  io.Reader
	DryRun bool
}

// ImportResult says what was stored, or would be.
type ImportResult struct {
	importing.ImportResult
	Records map[string]int `json:"records" doc:"How many there were of each type."`
}

// Import fills an empty workspace from an export, all or nothing. The actor's user becomes the owner of its sessions and tasks.
func (s *Service) Import(ctx context.Context, actor domain.Actor, request ImportRequest) (ImportResult, error) {
	if err := actor.Require(domain.Restore); err != nil {
		return ImportResult{}, err
	}
	digest := sha256.New()
	file, err := spool(func(out io.Writer) error {
		size, err := io.Copy(io.MultiWriter(out, digest), io.LimitReader(request.Lines, domain.MaxExportBytes+1))
		if size > domain.MaxExportBytes {
			return TooLarge()
		}
		if _, isOurs := errors.AsType[*fs.PathError](err); err != nil && !isOurs {
			return domain.Errorf(domain.Invalid, "the export did not arrive whole: %s", err).Next("send it again; nothing was stored")
		}
		return err
	})
	if err != nil {
		return ImportResult{}, err
	}
	defer file.Close()
	if err := s.turns.Acquire(ctx, 1); err != nil {
		return ImportResult{}, err
	}
	defer s.turns.Release(1)
	write := store.Write[ImportResult]
	if request.DryRun {
		write = store.Rehearse
	}
	result, err := write(store.WithContent(ctx, digest.Sum(nil)), s.store, actor, func(tx *store.Tx) (ImportResult, error) { return load(ctx, tx, file) })
	if fault, isFault := errors.AsType[portable.Fault](err); isFault {
		err = domain.Errorf(domain.Invalid, "this export has been damaged: %s", fault).Next(exportAgain)
	}
	result.DryRun = request.DryRun
	return result, err
}

// TooLarge is the refusal of an export that is past the limit.
func TooLarge() error {
	return domain.Errorf(domain.TooLarge, "this export is over the limit of %d GiB", domain.MaxExportBytes>>30).
		Next("move the whole Hub instead, with `sinaris backup`").With(domain.Details{Limit: domain.MaxExportBytes})
}

func load(ctx context.Context, tx *store.Tx, lines io.Reader) (ImportResult, error) {
	r := NewReader(lines)
	err := task.Adopt(ctx, tx, func() error {
		hasWork, err := tx.WorkspaceHasWork(ctx, tx.Actor.Workspace.ID)
		if err != nil {
			return err
		}
		if hasWork {
			return domain.Errorf(domain.InvalidTransition, "an export goes only into an empty workspace, and %s has work in it",
				tx.Actor.Workspace.Name).Next("make one with `sinaris init --new`, and import there; nothing was stored")
		}
		if err := tx.LockLog(ctx, tx.Actor.Workspace.ID); err != nil {
			return err
		}
		return scopeOf(tx).Load(ctx, r.Next)
	})
	if err != nil {
		return ImportResult{}, err
	}
	if r.Counts["chain"] > 0 {
		billing.Check(tx, billing.ApprovalChains)
	}
	result := ImportResult{Records: r.Counts}
	result.Created, result.Warnings = r.Counts["task"], []string{}
	summary := "imported a workspace with " + domain.Counted(result.Created, "task")
	return result, feed.Record(ctx, tx, feed.Fact{Type: feed.WorkspaceImported, Summary: summary, Data: result.ImportCounts, IsAudited: true})
}
