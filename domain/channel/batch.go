package channel

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

const (
	largestBatch = 64
	batchTimeout = 30 * time.Second
)

// record is an entry and its event, as the query EntryAppend takes them.
type record struct {
	Workspace uuid.UUID       `json:"workspace_id"`
	Channel   uuid.UUID       `json:"channel_id"`
	ID        uuid.UUID       `json:"id"`
	Place     int             `json:"place"`
	Author    uuid.UUID       `json:"author_id"`
	Type      string          `json:"type"`
	IsMessage bool            `json:"is_message"`
	Parent    int64           `json:"parent,omitempty"`
	Root      int64           `json:"root,omitempty"`
	Body      string          `json:"body"`
	Data      json.RawMessage `json:"data,omitempty"`
	Refs      []string        `json:"refs"`
	Tags      []string        `json:"tags"`
	Mentions  []uuid.UUID     `json:"mentions"`
	CreatedAt time.Time       `json:"created_at"`
	At        time.Time       `json:"at"`
	Event     feed.Type       `json:"event,omitempty"`
	Actor     feed.Actor      `json:"actor"`
	Task      int64           `json:"task_id,omitempty"`
	Subject   string          `json:"subject,omitempty"`
	Summary   string          `json:"summary"`
}

// insert stores records in one statement, and returns the seq of each: 0 if another transaction has its channel locked.
func insert(ctx context.Context, tx *store.Tx, records []record) (seqs []int64, err error) {
	seqs = make([]int64, len(records))
	for i := range records {
		records[i].Place = i
	}
	encoded, err := json.Marshal(records)
	if err != nil {
		return seqs, err
	}
	rows, err := tx.EntryAppend(ctx, encoded)
	for _, row := range rows {
		seqs[row.Place] = row.Seq
	}
	return seqs, err
}

// batcher lets the appends that arrive during one commit share the next. Starting a statement and syncing its commit
// cost several times what one more row does. A lone append waits for no one.
type batcher struct {
	store *store.Store
	// turn is held by the caller who is storing a batch.
	turn    chan struct{}
	mutex   sync.Mutex
	waiting []*pendingRecord
}

type pendingRecord struct {
	record
	done chan struct{}
	seq  int64
	err  error
}

// add returns once the record is committed. If the seq is 0 or err is a violation, which may be another's, it was not stored.
func (b *batcher) add(ctx context.Context, r record) (seq int64, err error) {
	own := &pendingRecord{record: r, done: make(chan struct{})}
	b.mutex.Lock()
	b.waiting = append(b.waiting, own)
	b.mutex.Unlock()
	for {
		select {
		case <-own.done:
			return own.seq, own.err
		case b.turn <- struct{}{}:
			b.storeNext(ctx)
		}
	}
}

// storeNext stores the next batch, even if its own caller has gone, and gives the turn up.
func (b *batcher) storeNext(ctx context.Context) {
	defer func() { <-b.turn }()
	b.mutex.Lock()
	batch := b.waiting[:min(len(b.waiting), largestBatch)]
	b.waiting = b.waiting[len(batch):]
	b.mutex.Unlock()
	if len(batch) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), batchTimeout)
	defer cancel()
	seqs, err := insert(ctx, b.store.Direct(domain.Hub()), domain.Map(batch, func(p *pendingRecord) record { return p.record }))
	b.store.Signal()
	for i, p := range batch {
		p.seq, p.err = seqs[i], err
		close(p.done)
	}
}
