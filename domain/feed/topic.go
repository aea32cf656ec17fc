package feed

import (
	"maps"
	"slices"
	"sync"

	"github.com/google/uuid"
)

// topicSize is how many recent events a topic keeps. A follower further behind reads from the database.
const topicSize = 500

// topic is the tail of one workspace's feed, encoded once for everyone who follows it.
type topic struct {
	followers int // Guarded by the lock of topics.

	mutex  sync.Mutex
	last   int64
	recent [][]byte // Ends with the event numbered last. Items are never overwritten, so followers may keep a slice.
	grown  chan struct{}
}

func (t *topic) head() int64 {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.last
}

// since returns the events after a seq, or says that they are no longer here. grown closes when more arrive.
func (t *topic) since(after int64) (events [][]byte, behind bool, grown <-chan struct{}) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	missing := max(t.last-after, 0)
	if missing > int64(len(t.recent)) {
		return nil, true, t.grown
	}
	return t.recent[int64(len(t.recent))-missing:], false, t.grown
}

// extend adds the events that follow the seq after, less any that another reader has added meanwhile.
func (t *topic) extend(after int64, events [][]byte) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	known := t.last - after
	if known >= int64(len(events)) {
		return
	}
	t.recent = append(t.recent, events[known:]...)
	t.recent = t.recent[max(0, len(t.recent)-topicSize):]
	t.last = after + int64(len(events))
	close(t.grown)
	t.grown = make(chan struct{})
}

// topics holds a topic for each workspace that has followers.
type topics struct {
	mutex       sync.Mutex
	byWorkspace map[uuid.UUID]*topic
}

func newTopics() *topics {
	return &topics{byWorkspace: map[uuid.UUID]*topic{}}
}

func (ts *topics) join(workspace uuid.UUID, head int64) *topic {
	ts.mutex.Lock()
	defer ts.mutex.Unlock()
	if ts.byWorkspace[workspace] == nil {
		ts.byWorkspace[workspace] = &topic{last: head, grown: make(chan struct{})}
	}
	ts.byWorkspace[workspace].followers++
	return ts.byWorkspace[workspace]
}

func (ts *topics) leave(workspace uuid.UUID) {
	ts.mutex.Lock()
	defer ts.mutex.Unlock()
	ts.byWorkspace[workspace].followers--
	if ts.byWorkspace[workspace].followers == 0 {
		delete(ts.byWorkspace, workspace)
	}
}

func (ts *topics) get(workspace uuid.UUID) *topic {
	ts.mutex.Lock()
	defer ts.mutex.Unlock()
	return ts.byWorkspace[workspace]
}

func (ts *topics) workspaces() []uuid.UUID {
	ts.mutex.Lock()
	defer ts.mutex.Unlock()
	return slices.Collect(maps.Keys(ts.byWorkspace))
}
