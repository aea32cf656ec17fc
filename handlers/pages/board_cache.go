package pages

import (
	"maps"
	"sync"
	"time"

	"github.com/sinaris/sinaris/domain/plan"
)

// boardLifetime is short because a lease can lapse with no event.
const boardLifetime = time.Second

type renderedBoard struct {
	html      string
	phases    []plan.Name
	nextLapse time.Time
}

// boardCache lets everyone who asks for the same Board at the same point of the feed share one rendering.
type boardCache struct {
	mutex   sync.Mutex
	entries map[string]boardEntry
}

type boardEntry struct {
	expires time.Time
	result  func() (renderedBoard, error)
}

func newBoardCache() *boardCache {
	return &boardCache{entries: map[string]boardEntry{}}
}

func (c *boardCache) get(key string, render func() (renderedBoard, error)) (renderedBoard, error) {
	now := time.Now()
	c.mutex.Lock()
	maps.DeleteFunc(c.entries, func(_ string, entry boardEntry) bool { return now.After(entry.expires) })
	entry, shared := c.entries[key]
	if !shared {
		entry = boardEntry{expires: now.Add(boardLifetime), result: sync.OnceValues(render)}
		c.entries[key] = entry
	}
	c.mutex.Unlock()
	return entry.result()
}
