package domaintest

import (
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/memory"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

// Remember adds a memory that is tied to some files.
func (w *World) Remember(actor domain.Actor, body string, files ...string) memory.Memory {
	w.tb.Helper()
	ties := domain.Map(files, func(path string) memory.Tie { return memory.Tie{Path: path} })
	added, err := w.Memories.Add(w.tb.Context(), actor, memory.AddRequest{Body: body, Files: ties})
	require.NoError(w.tb, err)
	return added.Memory
}

// Change has the owner of a task with no check complete it, having changed some files.
func (w *World) Change(owner domain.Actor, id string, files ...string) {
	w.tb.Helper()
	_, err := w.Lifecycle.Complete(w.tb.Context(), owner, id, lifecycle.FinishRequest{Message: Report, Change: &task.ChangeReport{Work: task.Work{Files: files}}})
	require.NoError(w.tb, err)
}
