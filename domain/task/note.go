package task

import (
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

// NoteType is the type of a note, as an entry on its task's channel.
const NoteType = "task.note"

// NoteRequest leaves a note on a task.
type NoteRequest struct {
	Body string `json:"body" doc:"Markdown."`
}

// NoteResult is a new note and its task.
type NoteResult struct {
	Task  Task          `json:"task"`
	Entry channel.Entry `json:"entry"`
}

// Note adds an entry to a task's channel. It takes no lock on the task, so it never gets in a claim's way.
func (s *Service) Note(ctx context.Context, actor domain.Actor, reference string, request NoteRequest) (NoteResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return NoteResult{}, err
	}
	if err := domain.RequireText("note", request.Body, domain.MaxEntryLength); err != nil {
		return NoteResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (NoteResult, error) {
		task, err := Find(ctx, tx, reference)
		if err != nil {
			return NoteResult{}, err
		}
		note := channel.AppendRequest{Type: NoteType, Body: request.Body}
		noted, err := channel.Note(ctx, tx, task.ID.String(), note, feed.TaskNoted, "left a note on")
		if err != nil {
			return NoteResult{}, err
		}
		return NoteResult{Task: task, Entry: noted.Entry}, dispatch.ForEntry(ctx, tx, noted)
	})
}

// Notes returns the messages in a task's channel, newest first.
func (s *Service) Notes(ctx context.Context, actor domain.Actor, reference string, page domain.Page) (domain.List[channel.Entry], error) {
	if err := actor.Require(domain.Read); err != nil {
		return domain.List[channel.Entry]{}, err
	}
	tx := s.store.Direct(actor)
	task, err := Find(ctx, tx, reference)
	if err != nil {
		return domain.List[channel.Entry]{}, err
	}
	return channel.Newest(ctx, tx, channelOf(task.ID), page)
}

func channelOf(id domain.TaskID) channel.Subject {
	return channel.Own(id.String())
}
