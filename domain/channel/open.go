package channel

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// OpenRequest names a channel by a subject, an anchor, or a handle alone.
type OpenRequest struct {
	Subject string `json:"subject,omitempty" doc:"STORE:NATIVE_ID, such as gh:owner/repo#12; or an id such as T-12."`
	Parent  string `json:"parent,omitempty" doc:"The channel that it branches from."`
	Anchor  int64  `json:"anchor,omitempty" doc:"The seq of the parent's entry that it branches from."`
	Handle  string `json:"handle,omitempty"`
	Title   string `json:"title,omitempty"`
	Purpose string `json:"purpose,omitempty"`
}

// Open makes a channel, or returns the one that exists as it is.
func (s *Service) Open(ctx context.Context, actor domain.Actor, request OpenRequest) (Result, error) {
	if err := actor.Require(domain.Work); err != nil {
		return Result{}, err
	}
	if err := request.check(); err != nil {
		return Result{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (Result, error) {
		row, err := request.plan(ctx, tx)
		if err != nil || row.LastSeq > 0 {
			return Result{channelOf(row)}, err
		}
		row.Handle, row.Title, row.Purpose = cmp.Or(request.Handle, row.Handle), cmp.Or(domain.OneLine(request.Title), row.Title), domain.Prose(request.Purpose)
		w, err := enter(ctx, tx, row, "", false)
		if err == nil && request.Handle != "" {
			err = w.takeName(ctx, request.Handle, false) // It was given another if this one is taken.
		}
		return Result{channelOf(w.channel)}, err
	})
}

func (r OpenRequest) check() error {
	if (r.Subject != "" && r.Parent != "") || (r.Parent == "") != (r.Anchor == 0) || r.Subject+r.Parent+r.Handle == "" {
		return domain.Errorf(domain.Invalid, "a channel needs a subject, or a parent with an anchor, or else a handle").
			Next("sinaris channel open --subject gh:owner/repo#12")
	}
	if r.Handle != "" {
		if err := checkHandle(r.Handle); err != nil {
			return err
		}
	}
	return domain.FirstProblem(
		domain.CheckText("title", r.Title, domain.MaxTitleLength),
		domain.CheckText("purpose", r.Purpose, domain.MaxLineLength),
	)
}

// plan returns the channel that exists, or the one to make.
func (r OpenRequest) plan(ctx context.Context, tx *store.Tx) (query.Channel, error) {
	if _, isOwn := parseOwnID(r.Subject); isOwn {
		return find(ctx, tx, r.Subject)
	}
	if r.Subject != "" {
		return planFor(ctx, tx, r.Subject)
	}
	if r.Parent == "" {
		row, err := find(ctx, tx, r.Handle)
		if row.OwnerID != nil {
			return row, nameTaken(r.Handle)
		}
		if domain.CodeOf(err) != domain.NotFound {
			return row, err
		}
		return query.Channel{ID: deriveID("handle:" + r.Handle)}, nil
	}
	parent, err := find(ctx, tx, r.Parent)
	if err != nil {
		return parent, err
	}
	anchor, err := entryAt(ctx, tx, parent, r.Anchor)
	if err != nil {
		return parent, err
	}
	handle := handleFrom(strings.ReplaceAll(parent.Handle, ":", "/") + "/" + seqText(anchor.Seq))
	return storedOr(ctx, tx, query.Channel{ID: deriveID(anchor.ID.String()), AnchorID: &anchor.ID, Handle: handle})
}

// planFor refuses a subject that is only some other channel's handle.
func planFor(ctx context.Context, tx *store.Tx, subject string) (query.Channel, error) {
	if err := checkKey("subject", subject); err != nil {
		return query.Channel{}, err
	}
	row, err := findOrPlan(ctx, tx, subject)
	if err != nil || row.Subject == subject {
		return row, err
	}
	names, err := tx.ChannelNameList(ctx, tx.Actor.Workspace.ID, row.ID)
	if err == nil && !slices.Contains(names, query.ChannelNameListRow{Name: subject, IsKey: true}) {
		err = nameTaken(subject)
	}
	return row, err
}

// UpdateRequest changes what it names, and no more.
type UpdateRequest struct {
	Handle    *string  `json:"handle,omitempty" doc:"The old one goes on naming it."`
	Title     *string  `json:"title,omitempty"`
	Purpose   *string  `json:"purpose,omitempty"`
	Lifecycle *string  `json:"lifecycle,omitempty" doc:"Such as active, paused or closed."`
	AddKeys   []string `json:"add_keys,omitempty" doc:"More subjects that name it: the store's own id, or the new id of a subject that has moved."`
	Link      []string `json:"link,omitempty" doc:"References to add, such as a task's issue or pull request."`
	Unlink    []string `json:"unlink,omitempty"`
}

// Update changes a channel's metadata, and records that as an entry.
func (s *Service) Update(ctx context.Context, actor domain.Actor, name string, request UpdateRequest) (Result, error) {
	if err := actor.Require(domain.Work); err != nil {
		return Result{}, err
	}
	if err := request.check(); err != nil {
		return Result{}, err
	}
	return write(ctx, s, actor, name, "", func(w *writer) (Result, error) {
		err := w.update(ctx, request)
		return Result{channelOf(w.channel)}, err
	})
}

func (r UpdateRequest) check() error {
	problems := []error{
		checkHandle(domain.ValueOr(r.Handle, "h")), checkWords("lifecycle", domain.ValueOr(r.Lifecycle, Active)),
		domain.CheckText("title", domain.ValueOr(r.Title, ""), domain.MaxTitleLength),
		domain.CheckText("purpose", domain.ValueOr(r.Purpose, ""), domain.MaxLineLength),
		domain.CheckCount("keys", len(r.AddKeys), domain.MaxListLength), checkRefs(r.Link), checkRefs(r.Unlink),
	}
	for _, key := range r.AddKeys {
		problems = append(problems, checkKey("key", key))
	}
	return domain.FirstProblem(problems...)
}

func (w *writer) update(ctx context.Context, r UpdateRequest) error {
	c := &w.channel
	var changes []string
	set := func(field *string, value, words string) {
		if *field != value {
			*field, changes = value, append(changes, words)
		}
	}
	set(&c.Handle, domain.ValueOr(r.Handle, c.Handle), "renamed it to "+domain.ValueOr(r.Handle, ""))
	set(&c.Title, domain.OneLine(domain.ValueOr(r.Title, c.Title)), "changed its title")
	set(&c.Purpose, domain.Prose(domain.ValueOr(r.Purpose, c.Purpose)), "changed its purpose")
	set(&c.Lifecycle, domain.ValueOr(r.Lifecycle, c.Lifecycle), "marked it "+domain.ValueOr(r.Lifecycle, ""))
	if refs := edited(c.Refs, r.Link, r.Unlink); !slices.Equal(refs, c.Refs) {
		c.Refs, changes = refs, append(changes, "changed its links")
	}
	for _, key := range r.AddKeys {
		if err := w.takeName(ctx, key, true); err != nil {
			return err
		}
		changes = append(changes, "added the key "+key)
	}
	if len(changes) == 0 {
		return nil
	}
	if err := domain.CheckCount("links", len(c.Refs), domain.MaxListLength); err != nil {
		return err
	}
	if err := w.takeName(ctx, c.Handle, false); err != nil {
		return err
	}
	if err := w.save(ctx); err != nil {
		return err
	}
	_, err := w.log(ctx, Entry{Type: updatedType, Body: strings.Join(changes, ", ")}, r)
	return err
}

// edited returns a set, in the order in which its members joined.
func edited(set, add, remove []string) []string {
	result := []string{}
	for _, member := range slices.Concat(set, add) {
		if !slices.Contains(result, member) && !slices.Contains(remove, member) {
			result = append(result, member)
		}
	}
	return result
}
