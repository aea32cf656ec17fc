package channel

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// Filter selects entries. An entry must match some item of each list that is given, and none of a list that excludes.
type Filter struct {
	After      int64    `json:"after,omitempty" query:"after" doc:"Only those after this seq."`
	Thread     int64    `json:"thread,omitempty" query:"thread" doc:"Only the thread that this seq is in."`
	Types      []string `json:"types,omitempty" query:"type" doc:"Each exact, or a prefix with a star, as review.*"`
	NotTypes   []string `json:"not_types,omitempty" query:"not_type"`
	Tags       []string `json:"tags,omitempty" query:"tag"`
	NotTags    []string `json:"not_tags,omitempty" query:"not_tag"`
	Authors    []string `json:"authors,omitempty" query:"author" doc:"Addresses."`
	NotAuthors []string `json:"not_authors,omitempty" query:"not_author"`
	Search     string   `json:"search,omitempty" query:"search" doc:"Words, in any form and order. Text with other marks is matched literally."`
	Messages   bool     `json:"messages,omitempty" query:"messages" doc:"Leave out the entries that only record a change."`
}

// EntriesRequest asks for one page of a channel. Listing moves no cursor.
type EntriesRequest struct {
	domain.Page
	Filter
	View        string `query:"view" doc:"A saved filter, in place of one given here. After still applies."`
	Unread      bool   `query:"unread" doc:"Only others' messages after your cursor."`
	FromSummary bool   `query:"from_summary" doc:"Start at the latest summary."`
	Newest      bool   `query:"newest" doc:"Start from the newest entry and go back."`
	Headers     bool   `query:"headers" doc:"Leave out bodies and data."`
	As          string `query:"as" doc:"The role or service whose cursor is meant."`
}

// Entries returns a channel's entries, in order of seq.
func (s *Service) Entries(ctx context.Context, actor domain.Actor, name string, request EntriesRequest) (domain.List[Entry], error) {
	if err := actor.Require(domain.Read); err != nil {
		return domain.List[Entry]{}, err
	}
	tx := s.store.Direct(actor)
	channel, err := find(ctx, tx, name)
	if err != nil {
		return domain.List[Entry]{}, err
	}
	return list(ctx, tx, channel, request)
}

// Newest returns the messages about one of our own subjects, newest first.
func Newest(ctx context.Context, tx *store.Tx, subject Subject, page domain.Page) (domain.List[Entry], error) {
	return list(ctx, tx, query.Channel{ID: subject.ChannelID()}, EntriesRequest{Page: page, Filter: Filter{Messages: true}, Newest: true})
}

func list(ctx context.Context, tx *store.Tx, channel query.Channel, r EntriesRequest) (entries domain.List[Entry], err error) {
	params, err := r.params(ctx, tx, channel)
	if err != nil {
		return entries, err
	}
	var position int64
	if params.MaxRows, err = r.Open(&position); err != nil {
		return entries, err
	}
	var rows []query.PresentEntry
	if r.Newest {
		params.Before = cmp.Or(position, params.Before)
		rows, err = tx.EntryListBackward(ctx, query.EntryListBackwardParams(params))
	} else {
		params.After = max(position, params.After)
		rows, err = tx.EntryListForward(ctx, params)
	}
	if err != nil {
		return entries, err
	}
	return domain.Cut(r.Page, domain.Map(rows, func(row query.PresentEntry) Entry {
		if r.Headers {
			row.Body, row.Edit, row.Data = "", "", nil
		}
		return entryOf(row)
	}), func(entry Entry) int64 { return entry.Seq })
}

func (r EntriesRequest) params(ctx context.Context, tx *store.Tx, channel query.Channel) (p query.EntryListForwardParams, err error) {
	filter := r.Filter
	if r.View != "" {
		if filter, err = savedFilter(ctx, tx, channel, r.View); err != nil {
			return p, err
		}
	}
	if p, err = filter.params(ctx, tx, channel); err != nil {
		return p, err
	}
	p.After = max(p.After, r.After)
	if r.FromSummary {
		summary, err := latestSummary(ctx, tx, channel)
		if err != nil {
			return p, err
		}
		p.After = max(p.After, domain.ValueOr(summary, Entry{}).Seq-1)
	}
	if r.Unread {
		place, err := placeIn(ctx, tx, channel, r.As)
		p.After, p.Everything, p.NotAuthors = max(p.After, place.ReadSeq), false, append(p.NotAuthors, place.reader)
		return p, err
	}
	return p, nil
}

func (f Filter) params(ctx context.Context, tx *store.Tx, channel query.Channel) (p query.EntryListForwardParams, err error) {
	all := slices.Concat(f.Types, f.NotTypes, f.Tags, f.NotTags, f.Authors, f.NotAuthors)
	err = domain.FirstProblem(
		domain.CheckCount("filters", len(all), domain.MaxListLength),
		domain.CheckText("filter", strings.Join(all, ""), domain.MaxLineLength),
	)
	if err != nil {
		return p, err
	}
	p = query.EntryListForwardParams{
		WorkspaceID: tx.Actor.Workspace.ID, ChannelID: channel.ID, After: f.After, Before: math.MaxInt64, Everything: !f.Messages,
		Tags: append([]string{}, f.Tags...), NotTags: append([]string{}, f.NotTags...),
	}
	p.Types, p.Prefixes = splitTypes(f.Types)
	p.NotTypes, p.NotPrefixes = splitTypes(f.NotTypes)
	if f.Thread != 0 {
		member, err := entryAt(ctx, tx, channel, f.Thread)
		if err != nil {
			return p, err
		}
		p.Thread = entryOf(member).Thread()
		p.After = max(p.After, p.Thread-1)
	}
	if p.Authors, err = resolveAll(ctx, tx, f.Authors); err != nil {
		return p, err
	}
	if p.NotAuthors, err = resolveAll(ctx, tx, f.NotAuthors); err != nil {
		return p, err
	}
	p.Words, p.Literal, err = readSearch(ctx, tx, f.Search)
	return p, err
}

func splitTypes(patterns []string) (exact, prefixes []string) {
	exact, prefixes = []string{}, []string{}
	for _, pattern := range patterns {
		if prefix, hasStar := strings.CutSuffix(pattern, "*"); hasStar {
			prefixes = append(prefixes, prefix)
		} else {
			exact = append(exact, pattern)
		}
	}
	return exact, prefixes
}

// resolveAll takes an id as it is, since a retired participant's entries are still there.
func resolveAll(ctx context.Context, tx *store.Tx, addresses []string) ([]uuid.UUID, error) {
	ids := []uuid.UUID{}
	for _, address := range addresses {
		id, notID := uuid.Parse(strings.TrimPrefix(address, "@"))
		if notID != nil {
			row, err := resolve(ctx, tx, address)
			if err != nil {
				return nil, err
			}
			id = row.ID
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// readSearch returns text as words for the index, or as a literal if the index would drop part of it.
func readSearch(ctx context.Context, tx *store.Tx, text string) (words, literal string, err error) {
	if err := domain.CheckText("search", text, domain.MaxLineLength); err != nil {
		return "", "", err
	}
	text = strings.TrimSpace(text)
	isMark := func(r rune) bool { return !unicode.In(r, unicode.Latin, unicode.Digit) && r != ' ' && r != '"' }
	if text == "" || strings.ContainsFunc(text, isMark) {
		return "", text, nil
	}
	if hasWords, err := tx.EntryHasWords(ctx, text); err != nil || !hasWords {
		return "", text, err
	}
	return text, "", nil
}

// SearchRequest looks through every channel.
type SearchRequest struct {
	domain.Page
	Search string `query:"search" doc:"Words, in any form and order. Text with other marks is matched literally."`
}

// Match is an entry that a search has found.
type Match struct {
	Entry
	Handle string `json:"handle" doc:"That of its channel."`
}

// Search returns the messages whose present wording matches, newest first.
func (s *Service) Search(ctx context.Context, actor domain.Actor, r SearchRequest) (matches domain.List[Match], err error) {
	if err := actor.Require(domain.Read); err != nil {
		return matches, err
	}
	if err := domain.RequireText("search", r.Search, domain.MaxLineLength); err != nil {
		return matches, err
	}
	tx, position := s.store.Direct(actor), beforeAll()
	limit, err := r.Open(&position)
	if err != nil {
		return matches, err
	}
	params := query.EntrySearchParams{WorkspaceID: actor.Workspace.ID, Before: position.At, BeforeID: position.ID, MaxRows: limit}
	if params.Words, params.Literal, err = readSearch(ctx, tx, r.Search); err != nil {
		return matches, err
	}
	rows, err := tx.EntrySearch(ctx, params)
	if err != nil {
		return matches, err
	}
	found := domain.Map(rows, func(row query.EntrySearchRow) Match { return Match{entryOf(row.PresentEntry), row.Handle} })
	return domain.Cut(r.Page, found, func(m Match) listPosition { return listPosition{m.RecordedAt, m.ID} })
}
