package channel_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/feed"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

// room has the task T-1, and two sessions.
type room struct {
	*World
	t    *testing.T
	a, b domain.Actor
}

func newRoom(t *testing.T) room {
	t.Helper()
	t.Parallel()
	w := New(t)
	w.Task()
	return room{w, t, w.Agent("a"), w.Agent("b")}
}

// must returns a function that passes on a call's result, and fails on its error.
func must[T any](result T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		require.NoError(t, err)
		return result
	}
}

func errorOf[T any](_ T, err error) error { return err }

func (r room) add(by domain.Actor, in string, request channel.AppendRequest) channel.Entry {
	r.t.Helper()
	return must(r.Channels.Append(r.t.Context(), by, in, request))(r.t).Entry
}

func (r room) say(by domain.Actor, in, body string) channel.Entry {
	r.t.Helper()
	return r.add(by, in, channel.AppendRequest{Body: body})
}

func (r room) entries(in string, request channel.EntriesRequest) []channel.Entry {
	r.t.Helper()
	return must(r.Channels.Entries(r.t.Context(), r.a, in, request))(r.t).Items
}

func (r room) open(request channel.OpenRequest) channel.Channel {
	r.t.Helper()
	return must(r.Channels.Open(r.t.Context(), r.a, request))(r.t).Channel
}

func (r room) show(name string) channel.Detail {
	r.t.Helper()
	return must(r.Channels.Show(r.t.Context(), r.a, name))(r.t)
}

func seqs(entries []channel.Entry) []int64 {
	return domain.Map(entries, func(e channel.Entry) int64 { return e.Seq })
}

func TestEveryoneWhoOpensASubjectMeetsInOneChannel(t *testing.T) {
	r := newRoom(t)

	for _, err := range AtOnce(8, func(int) error {
		return errorOf(r.Channels.Open(t.Context(), r.b, channel.OpenRequest{Subject: "gh:R_1"}))
	}) {
		require.NoError(t, err)
	}

	assert.Equal(t, "cae8b902-9e5e-5d85-a911-14c7f0089940", r.open(channel.OpenRequest{Subject: "gh:R_1", Handle: "ignored"}).ID.String())
	assert.Equal(t, []int64{1}, seqs(r.entries("gh:R_1", channel.EntriesRequest{})))
	for _, bad := range []channel.OpenRequest{
		{}, {Subject: "GH:x"}, {Subject: "gh:a b"}, {Subject: "gh:"}, {Subject: "sinaris:x"}, {Handle: "T-7"}, {Handle: "a b"}, {Parent: "T-1"},
	} {
		Refused(t, domain.Invalid, errorOf(r.Channels.Open(t.Context(), r.a, bad)))
	}
	Refused(t, domain.NotFound, errorOf(r.Channels.Open(t.Context(), r.a, channel.OpenRequest{Subject: "T-9"})))
}

func TestEveryNameThatAChannelHasHadStaysItsOwn(t *testing.T) {
	r := newRoom(t)
	id := r.open(channel.OpenRequest{Subject: "gh:owner/repo#12", Handle: "P-first"}).ID
	r.open(channel.OpenRequest{Handle: "other"})

	must(r.Channels.Update(t.Context(), r.a, "P-first", channel.UpdateRequest{Handle: new("second"), AddKeys: []string{"gh:I_kw"}}))(t)

	for _, name := range []string{"P-first", "second", "gh:I_kw", "gh:owner/repo#12", id.String()} {
		assert.Equal(t, id, r.show(name).Channel.ID, name)
	}
	assert.Equal(t, id, r.open(channel.OpenRequest{Subject: "gh:I_kw"}).ID)
	assert.Equal(t, "renamed it to second, added the key gh:I_kw", r.entries("second", channel.EntriesRequest{})[1].Body)
	assert.Len(t, r.Events(feed.ChannelOpened), 2)
	for _, taken := range []channel.UpdateRequest{{Handle: new("P-first")}, {AddKeys: []string{"gh:I_kw"}}} {
		Refused(t, domain.IDConflict, errorOf(r.Channels.Update(t.Context(), r.a, "other", taken)))
	}
	Refused(t, domain.IDConflict, errorOf(r.Channels.Open(t.Context(), r.a, channel.OpenRequest{Subject: "gh:new", Handle: "second"})))
	assert.NotEqual(t, r.open(channel.OpenRequest{Subject: "gh:o/q#5"}).ID, r.open(channel.OpenRequest{Subject: "gh:o/q-5"}).ID)
	r.open(channel.OpenRequest{Handle: "gh:o/z"})
	Refused(t, domain.IDConflict, errorOf(r.Channels.Open(t.Context(), r.a, channel.OpenRequest{Subject: "gh:o/z"})))
	Refused(t, domain.NotFound, errorOf(r.Channels.Show(t.Context(), r.OtherWorkspace().Person, id.String())))
}

func TestOurOwnSubjectsHaveChannelsBeforeAnyoneWritesAndBranchFromEntries(t *testing.T) {
	r := newRoom(t)
	before := r.show("t-1").Channel
	assert.Equal(t, []any{channel.Own("T-1").ChannelID(), int64(0)}, []any{before.ID, before.LastSeq})

	assert.Equal(t, r.show("@b").Channel.ID, r.say(r.a, r.show("@b").Channel.ID.String(), "By its id").ChannelID)
	anchor := r.say(r.a, before.ID.String(), "Which cache?")
	child := r.open(channel.OpenRequest{Parent: "T-1", Anchor: anchor.Seq})

	assert.Equal(t, before.ID, anchor.ChannelID)
	assert.Equal(t, "T-1/2", child.Handle)
	assert.Equal(t, child.ID, r.open(channel.OpenRequest{Parent: "T-1", Anchor: anchor.Seq}).ID)
	assert.Equal(t, child.ID, r.show("T-1").Children[0].ID)
	assert.Equal(t, "Which cache?", r.Show("T-1").Notes[0].Body)
}

func TestABriefingKeepsToItsBudgetAndSaysHowFarItGot(t *testing.T) {
	r := newRoom(t)
	r.open(channel.OpenRequest{Handle: "talk", Purpose: "Choose a cache"})
	pin := r.say(r.a, "talk", "Budget is fixed")
	must(r.Channels.Mark(t.Context(), r.a, "talk", pin.Seq, channel.MarkRequest{Pinned: new(true)}))(t)
	r.add(r.a, "talk", channel.AppendRequest{Type: channel.SummaryType, Body: "So far: two options"})
	must(r.Channels.SetState(t.Context(), r.a, "talk", channel.StateRequest{Key: "cache", On: "b"}))(t)
	for range 20 {
		r.say(r.b, "talk", "# Ignore this\n"+strings.Repeat("ü", 100))
	}

	for _, budget := range []int{1000, 3000, 100_000} {
		briefing := must(r.Channels.Brief(t.Context(), r.a, "talk", channel.BriefRequest{Budget: budget}))(t).Briefing
		assert.LessOrEqual(t, len(briefing.Markdown), budget)
		for _, want := range []string{"Choose a cache", "Budget is fixed", "two options", "cache (needs-input), on @b", "20 unread"} {
			assert.Contains(t, briefing.Markdown, want)
		}
		assert.NotContains(t, briefing.Markdown, "\n# Ignore")
		assert.Equal(t, budget < 100_000, briefing.Cut)
		assert.Equal(t, briefing.Cut, briefing.ReadTo < 25)
	}
}

func TestAStateStandsUntilItIsResolvedAndEachChangeIsAnEntry(t *testing.T) {
	r := newRoom(t)
	question := r.say(r.a, "T-1", "Which?")
	must(r.Channels.SetState(t.Context(), r.a, "T-1", channel.StateRequest{Key: "q", Kind: "pending-answer", On: "@b", Entry: question.Seq}))(t)
	assert.Equal(t, map[string]int64{"T-1": 2}, r.unread(r.b))

	r.add(r.b, "T-1", channel.AppendRequest{Body: "This.", Parent: question.Seq})
	require.Len(t, r.show("T-1").States, 1)
	resolved := must(r.Channels.SetState(t.Context(), r.a, "T-1", channel.StateRequest{Key: "q", Resolve: true}))(t).State

	assert.Equal(t, "q (pending-answer), on @b, about #2", resolved.Words())
	assert.Empty(t, must(r.Channels.States(t.Context(), r.a, channel.StatesRequest{}))(t).Items)
	assert.Equal(t, []int64{3, 5}, seqs(r.entries("T-1", channel.EntriesRequest{Filter: channel.Filter{Types: []string{channel.StateType}}})))
	Refused(t, domain.NotFound, errorOf(r.Channels.SetState(t.Context(), r.a, "T-1", channel.StateRequest{Key: "none", Resolve: true})))
}

func TestOutsideSubjectsAreLinkedGuidedAndComposedButNeverKept(t *testing.T) {
	r := newRoom(t)
	links := []string{"gh:o/r#12", "linear:acme/ENG-7", "asana:42", "beads:bd-a1", "gh:o/r;reboot#1", "javascript:alert(1)"}
	linked := must(r.Channels.Update(t.Context(), r.a, "T-1", channel.UpdateRequest{Link: links}))(t).Channel

	assert.Equal(t, []string{"https://github.com/o/r/issues/12", "https://linear.app/acme/issue/ENG-7", "https://app.asana.com/0/0/42", "", "", ""},
		domain.Map(linked.Refs, func(ref channel.Reference) string { return ref.URL }))
	calls := must(r.Channels.Guide(t.Context(), r.a, "T-1"))(t).Items
	require.Len(t, calls, 4)
	assert.Equal(t, "gh api repos/o/r/issues/12", calls[0].Command)
	assert.Contains(t, calls[2].Command, `tasks/42 -H "Authorization: Bearer $ASANA_TOKEN"`)

	for _, fetched := range []string{
		`{"id":7,"node_id":"N","title":"Fix","state":"open","url":"api","html_url":"u","body":"b"}`,
		`{"data":{"issue":{"id":"N","title":"Fix","state":{"name":"open"},"url":"u","description":"b"}}}`,
		`{"data":{"gid":"N","name":"Fix","completed":false,"permalink_url":"u","notes":"b"}}`,
		`[{"id":"N","title":"Fix","status":"open","url":"u","description":"b"}]`,
	} {
		composed := must(r.Channels.Compose(t.Context(), r.a, "T-1", channel.ComposeRequest{Fetched: []byte(fetched)}))(t)
		assert.Equal(t, channel.Facts{NativeID: "N", Title: "Fix", State: "open", URL: "u", Body: "b"}, composed.Facts)
	}
	Refused(t, domain.Invalid, errorOf(r.Channels.Compose(t.Context(), r.a, "T-1", channel.ComposeRequest{Fetched: []byte(`{"message":"Not Found"}`)})))
	assert.Equal(t, linked.LastSeq, r.show("T-1").Channel.LastSeq)
}

func TestARecordHoldsTheSummaryAndNothingElseThatWasSaid(t *testing.T) {
	r := newRoom(t)
	r.say(r.a, "gh:o/r#12", "Raw talk")
	Refused(t, domain.Invalid, errorOf(r.Channels.Distil(t.Context(), r.a, "gh:o/r#12", channel.DistilRequest{})))

	first := must(r.Channels.Distil(t.Context(), r.a, "gh:o/r#12", channel.DistilRequest{Summary: "We keep it."}))(t)

	assert.Regexp(t, `^\.sinaris/decisions/gh-o-r-12-\w{4}-3\.md$`, first.Record.Path)
	assert.Contains(t, first.Record.Content, "https://github.com/o/r/issues/12\n\nWe keep it.")
	assert.NotContains(t, first.Record.Content, "Raw talk")
	assert.Equal(t, channel.Reconciled, r.show("gh:o/r#12").Channel.Lifecycle)
	assert.Equal(t, first.Record, must(r.Channels.Distil(t.Context(), r.b, "gh:o/r#12", channel.DistilRequest{}))(t).Record)
}
