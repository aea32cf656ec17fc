package channel_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/store"
)

func TestAnIDIsARepeatOnlyOfTheSameEntry(t *testing.T) {
	r := newRoom(t)
	r.say(r.a, "T-1", "first")
	same := channel.AppendRequest{ID: domain.NewID().String(), Body: "b", Tags: []string{"x"}, Data: []byte(`{"b": 1, "a": 2}`)}
	stored := r.add(r.a, "T-1", same)
	must(r.Channels.Mark(t.Context(), r.b, "T-1", stored.Seq, channel.MarkRequest{Tag: []string{"later"}}))(t)

	again := r.add(r.a, "T-1", same)

	assert.Equal(t, []any{stored.Seq, stored.CreatedAt}, []any{again.Seq, again.CreatedAt})
	for _, change := range []func(*channel.AppendRequest){
		func(o *channel.AppendRequest) { o.Body = "c" }, func(o *channel.AppendRequest) { o.Type = "x.y" }, func(o *channel.AppendRequest) { o.Parent = 2 },
		func(o *channel.AppendRequest) { o.Tags = nil }, func(o *channel.AppendRequest) { o.Data = nil }, func(o *channel.AppendRequest) { o.Refs = []string{"r"} },
	} {
		other := same
		change(&other)
		Refused(t, domain.IDConflict, errorOf(r.Channels.Append(t.Context(), r.a, "T-1", other)))
	}
	Refused(t, domain.IDConflict, errorOf(r.Channels.Append(t.Context(), r.b, "T-1", same)))
	Refused(t, domain.IDConflict, errorOf(r.Channels.Append(t.Context(), r.a, "@b", same)))
	assert.EqualValues(t, 5, r.say(r.a, "T-1", "no gap").Seq)
}

func TestABadEntryIsRefusedAndLeavesNoGap(t *testing.T) {
	r := newRoom(t)
	r.say(r.a, "T-1", strings.Repeat("ü", domain.MaxEntryLength))

	for code, requests := range map[domain.Code][]channel.AppendRequest{
		domain.TooLarge: {{Body: strings.Repeat("x", domain.MaxEntryLength+1)}, {Data: []byte(`"` + strings.Repeat("x", domain.MaxDataBytes) + `"`)}},
		domain.NotFound: {{Body: "b", Parent: 9}},
		domain.Invalid: {
			{Body: " "}, {Body: "a\x00"}, {Body: "b", ID: "7"}, {Body: "b", Type: "sinaris.state"}, {Body: "b", Tags: []string{"a b"}},
			{Data: []byte(`"\u0000"`)}, {Data: []byte(`"\ud800"`)}, {Data: []byte(`1e999999`)}, {Data: []byte(`1e-99999`)},
		},
	} {
		for _, request := range requests {
			Refused(t, code, errorOf(r.Channels.Append(t.Context(), r.a, "T-1", request)))
		}
	}

	assert.EqualValues(t, 3, r.say(r.a, "T-1", "next").Seq)
}

func TestOnlyOneOfRacingRulingsGetsIn(t *testing.T) {
	r := newRoom(t)
	for range 2 {
		question := r.say(r.a, "T-1", "Which?")
		ruling := channel.AppendRequest{Body: "Mine", Type: "x.ruling", Parent: question.Seq, Unless: &channel.Filter{Thread: question.Seq, Types: []string{"x.*"}}}

		errs := AtOnce(12, func(int) error { return errorOf(r.Channels.Append(t.Context(), r.b, "T-1", ruling)) })

		assert.Equal(t, map[domain.Code]int{"": 1, domain.RevisionConflict: 11}, Tally(errs))
	}
}

func TestChangesToAnEntryAreNewEntries(t *testing.T) {
	r := newRoom(t)
	seq := r.add(r.a, "T-1", channel.AppendRequest{Body: "tpyo", Tags: []string{"old"}}).Seq
	mark := func(by domain.Actor, request channel.MarkRequest) error {
		return errorOf(r.Channels.Mark(t.Context(), by, "T-1", seq, request))
	}

	Refused(t, domain.NotOwner, mark(r.b, channel.MarkRequest{Body: "mine now"}))
	for range 2 {
		require.NoError(t, mark(r.a, channel.MarkRequest{Body: "typo"}))
		require.NoError(t, mark(r.b, channel.MarkRequest{Tag: []string{"new"}, Untag: []string{"old"}, Pinned: new(true)}))
	}

	all := r.entries("T-1", channel.EntriesRequest{})
	require.Len(t, all, 4)
	assert.Equal(t, []any{"tpyo", "typo", []string{"new"}, true}, []any{all[1].Body, all[1].Text(), all[1].Tags, all[1].Pinned})
	found := func(words string) []int64 {
		return seqs(r.entries("T-1", channel.EntriesRequest{Filter: channel.Filter{Search: words}}))
	}
	assert.Equal(t, [][]int64{{2}, {}}, [][]int64{found("typo"), found("tpyo")})
	require.NoError(t, mark(r.a, channel.MarkRequest{Retract: true}))
	assert.Empty(t, found("typo"))
	assert.Equal(t, "(retracted)", r.show("T-1").Pins[0].Text())
}

func TestAnErasedSecretIsNowhereInTheDatabase(t *testing.T) {
	r := newRoom(t)
	const secret = "hunter2secret"
	keyed := store.WithRequest(t.Context(), store.Request{Key: "k", Digest: []byte("d")})
	leak := channel.AppendRequest{ID: domain.NewID().String(), Body: "@b " + secret, Data: []byte(`"` + secret + `"`), Tags: []string{secret}}
	seq := must(r.Channels.Append(keyed, r.a, "T-1", leak))(t).Entry.Seq
	must(r.Channels.Mark(t.Context(), r.a, "T-1", seq, channel.MarkRequest{Body: "still " + secret, Tag: []string{"a" + secret}}))(t)
	state := must(r.Channels.SetState(t.Context(), r.a, "T-1", channel.StateRequest{Key: "k", Value: leak.Data}))(t).State
	must(r.Channels.Erase(t.Context(), r.Person, "T-1", state.Seq, channel.EraseRequest{}))(t)
	require.Len(t, r.Events(feed.EntryAppended), 1)

	Refused(t, domain.Forbidden, errorOf(r.Channels.Erase(t.Context(), r.a, "T-1", seq, channel.EraseRequest{})))
	must(r.Channels.Erase(t.Context(), r.Person, "T-1", seq, channel.EraseRequest{Reason: "a password"}))(t)

	assert.True(t, r.add(r.a, "T-1", leak).Erased, "a late retry")
	Refused(t, domain.Gone, errorOf(r.Channels.Append(keyed, r.a, "T-1", leak)))
	var dump string
	require.NoError(t, r.Store.Pool().QueryRow(t.Context(), "select schema_to_xml('public', true, false, '')::text").Scan(&dump))
	assert.NotContains(t, dump, secret)
	assert.Contains(t, dump, "erased #2: a password")
	assert.Empty(t, r.unread(r.b))
}

func TestFiltersNarrowAndMatchLiterally(t *testing.T) {
	r := newRoom(t)
	r.add(r.a, "T-1", channel.AppendRequest{Type: "a_b.x", Body: "The caches are 100% stale", Tags: []string{"t_1"}})
	r.add(r.b, "T-1", channel.AppendRequest{Type: "aXb.x", Body: "100 caching ideas for my_var", Tags: []string{"tX1"}, Parent: 2})
	r.add(r.a, "T-1", channel.AppendRequest{Type: "a%.y", Body: "my var, 缓存过期了", Parent: 3})
	r.add(r.b, "T-1", channel.AppendRequest{Type: channel.SummaryType, Body: "To be"})
	must(r.Channels.SaveView(t.Context(), r.a, "T-1", channel.View{Name: "bs", Filter: channel.Filter{Authors: []string{"b"}}}))(t)

	for want, filters := range map[string][]channel.Filter{
		"[2]":     {{Types: []string{"a_b.*"}}, {Tags: []string{"t_1"}}, {Search: "100%"}, {Search: "stale cache"}},
		"[3]":     {{Search: "my_var"}, {Thread: 4, Authors: []string{"@b"}}},
		"[4]":     {{Types: []string{"a%*"}}, {Search: "缓存"}, {After: 2, Thread: 2, NotAuthors: []string{"b"}}},
		"[5]":     {{Search: "to be"}, {Messages: true, NotTypes: []string{"a*"}}},
		"[2 3]":   {{Search: "cache"}, {Tags: []string{"t_1", "tX1"}}},
		"[2 3 4]": {{Thread: 3}},
		"[]":      {{Types: []string{"%"}}, {Types: []string{"a_b"}}, {Tags: []string{"t_1"}, NotTags: []string{"t_1"}}},
	} {
		for _, filter := range filters {
			assert.Equal(t, want, fmt.Sprint(seqs(r.entries("T-1", channel.EntriesRequest{Filter: filter}))), "%+v", filter)
		}
	}
	assert.Equal(t, []int64{3, 5}, seqs(r.entries("T-1", channel.EntriesRequest{View: "bs"})))
	assert.Equal(t, []int64{6, 5}, seqs(r.entries("T-1", channel.EntriesRequest{FromSummary: true, Newest: true})))
	assert.Len(t, must(r.Channels.Search(t.Context(), r.b, channel.SearchRequest{Search: "cache"}))(t).Items, 2)
}

func TestAppendsThatShareABatchEachGetTheirOwnAnswer(t *testing.T) {
	r := newRoom(t)
	r.say(r.a, "x:1", "first")
	taken := r.say(r.b, "x:2", "first").ID.String()

	errs := AtOnce(32, func(i int) error {
		for j := range 10 {
			request := channel.AppendRequest{Body: fmt.Sprint(i, j)}
			if i == 0 && j == 9 {
				request.ID = taken
			}
			in := fmt.Sprint("x:", 1+j%2)
			result, err := r.Channels.Append(t.Context(), []domain.Actor{r.a, r.b}[i%2], in, request)
			if err != nil {
				return err
			}
			stored := r.entries(in, channel.EntriesRequest{Filter: channel.Filter{After: result.Entry.Seq - 1}, Page: domain.Page{Limit: 1}})
			assert.Equal(t, result.Entry, stored[0])
		}
		return nil
	})

	assert.Equal(t, map[domain.Code]int{"": 31, domain.IDConflict: 1}, Tally(errs))
	assert.Equal(t, []int64{162, 161}, []int64{r.show("x:1").Channel.LastSeq, r.show("x:2").Channel.LastSeq})
	assert.Equal(t, map[string]int64{"x:1": 80, "x:2": 81}, r.unread(r.a))
	assert.Len(t, r.Events(feed.EntryAppended), 321)
}
