// Package transfer takes a whole workspace out as JSON Lines, and puts one into an empty workspace on any Hub.
//
// Both go through a temporary file, so that no transaction waits for a network.
package transfer

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"golang.org/x/sync/semaphore"

	"github.com/sinaris/sinaris/db/portable"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

const (
	// Version is that of the format which is written. Every earlier one is read.
	Version = 2

	headerType, endType = "sinaris", "end"
	// atOnce leaves the rest of the Hub its connections.
	atOnce = 2
)

// Service carries out exports, and imports of them.
type Service struct {
	store *store.Store
	turns *semaphore.Weighted
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store, turns: semaphore.NewWeighted(atOnce)}
}

// File is an export that is ready to be read. Closing it frees its space.
type File struct {
	*os.File
	Size            int64
	Name, MediaType string
}

// spool returns a file with no name, which holds what write has written.
func spool(write func(io.Writer) error) (f File, err error) {
	if f.File, err = os.CreateTemp("", "sinaris-transfer-"); err != nil {
		return f, err
	}
	if err := f.fill(write); err != nil {
		_ = f.Close() // The first failure is the one to report.
		return File{}, err
	}
	return f, nil
}

// fill takes the file's name away, so that it goes when it is closed; writes it; and leaves it ready to be read.
func (f *File) fill(write func(io.Writer) error) (err error) {
	if err := os.Remove(f.File.Name()); err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(f.File, 64<<10)
	if err := write(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	if f.Size, err = f.Seek(0, io.SeekCurrent); err != nil {
		return err
	}
	_, err = f.Seek(0, io.SeekStart)
	return err
}

func scopeOf(tx *store.Tx) portable.Scope {
	return portable.Scope{Conn: tx.Conn(), Workspace: tx.Actor.Workspace.ID, User: tx.Actor.UserID}
}

// Export returns the workspace as it is at one moment. It has no token, password, webhook or path on anyone's machine.
func (s *Service) Export(ctx context.Context, actor domain.Actor) (File, error) {
	return s.export(ctx, actor, ".jsonl", "application/jsonl", func(tx *store.Tx, out io.Writer) error {
		records := 0
		fmt.Fprintf(out, `{"type":%q,"version":%d}`+"\n", headerType, Version)
		err := scopeOf(tx).Dump(ctx, func(kind string, data []byte) error {
			records++
			_, err := fmt.Fprintf(out, `{"type":%q,"data":%s}`+"\n", kind, data)
			return err
		})
		fmt.Fprintf(out, `{"type":%q,"records":%d}`+"\n", endType, records)
		return err
	})
}

func (s *Service) export(ctx context.Context, actor domain.Actor, extension, mediaType string, write func(*store.Tx, io.Writer) error) (File, error) {
	if err := actor.Require(domain.Read); err != nil {
		return File{}, err
	}
	if err := s.turns.Acquire(ctx, 1); err != nil {
		return File{}, err
	}
	defer s.turns.Release(1)
	f, err := spool(func(out io.Writer) error {
		_, err := store.Read(ctx, s.store, actor, func(tx *store.Tx) (struct{}, error) { return struct{}{}, write(tx, out) })
		return err
	})
	f.Name, f.MediaType = cmp.Or(domain.Key(actor.Workspace.Name), "workspace")+extension, mediaType
	return f, err
}
