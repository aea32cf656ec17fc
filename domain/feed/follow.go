package feed

import (
	"context"
	"encoding/json"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
)

// Follow calls deliver with the JSON of the events after the given seq, each once and in order, until ctx
// ends or deliver fails. Nothing is queued for a follower, so a slow one holds up no one and costs no memory.
func (s *Service) Follow(ctx context.Context, actor domain.Actor, after int64, deliver func([][]byte) error) error {
	head, err := s.Head(ctx, actor)
	if err != nil {
		return err
	}
	workspace := actor.Workspace.ID
	topic := s.topics.join(workspace, head)
	defer s.topics.leave(workspace)
	// A notification between reading the head and joining found no topic.
	s.refresh(ctx, workspace)

	for {
		events, behind, grown := topic.since(after)
		if behind {
			if events, err = s.encodedAfter(ctx, workspace, after); err != nil {
				return err
			}
		}
		if len(events) > 0 {
			if err := deliver(events); err != nil {
				return err
			}
			after += int64(len(events))
			continue
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-grown:
		}
	}
}

func (s *Service) refreshAll(ctx context.Context) {
	for _, workspace := range s.topics.workspaces() {
		s.refresh(ctx, workspace)
	}
}

// refresh reads a workspace's new events, once for all its followers. After a failure, the next sweep tries again.
func (s *Service) refresh(ctx context.Context, workspace uuid.UUID) {
	topic := s.topics.get(workspace)
	for more := topic != nil; more; {
		head := topic.head()
		events, err := s.encodedAfter(ctx, workspace, head)
		if err != nil && ctx.Err() == nil {
			s.log.ErrorContext(ctx, "could not read new events", "cause", err)
		}
		topic.extend(head, events)
		more = len(events) == topicSize
	}
}

func (s *Service) encodedAfter(ctx context.Context, workspace uuid.UUID, after int64) ([][]byte, error) {
	events, err := s.after(ctx, query.EventListAfterParams{WorkspaceID: workspace, After: after, MaxRows: topicSize})
	if err != nil {
		return nil, err
	}
	encoded := make([][]byte, len(events))
	for i, event := range events {
		if encoded[i], err = json.Marshal(event); err != nil {
			return nil, err
		}
	}
	return encoded, nil
}
