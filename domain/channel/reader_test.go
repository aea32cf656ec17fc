package channel_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/channel"
	. "github.com/sinaris/sinaris/domain/domaintest"
)

func (r room) unread(reader domain.Actor) map[string]int64 {
	r.t.Helper()
	counts := map[string]int64{}
	for _, place := range must(r.Channels.Unread(r.t.Context(), reader, channel.UnreadRequest{}))(r.t).Items {
		counts[place.Handle] = place.Count
	}
	return counts
}

func TestMailAndMentionsAreUnreadUntilTheCursorPassesThem(t *testing.T) {
	r := newRoom(t)
	r.say(r.a, "@b", "For you")
	r.say(r.a, "@"+r.Person.UserName, "And for you")
	r.say(r.a, "T-1", "mail@b.example, `@b` and @nobody")
	assert.Equal(t, map[string]int64{"b": 1}, r.unread(r.b))
	assert.Len(t, r.unread(r.Person), 1)
	assert.Empty(t, r.unread(r.a))

	r.say(r.a, "T-1", "Ask (@B).")
	assert.Equal(t, map[string]int64{"b": 1, "T-1": 2}, r.unread(r.b))

	for _, move := range [][2]int64{{2, 2}, {1, 2}, {99, 3}} {
		assert.Equal(t, move[1], must(r.Channels.Read(t.Context(), r.b, "T-1", channel.ReadRequest{To: &move[0]}))(t).ReadSeq)
	}
	must(r.Channels.Read(t.Context(), r.b, "@b", channel.ReadRequest{Leave: true}))(t)
	r.say(r.a, "T-1", "More")
	assert.Equal(t, map[string]int64{"T-1": 1}, r.unread(r.b))
}

func TestTheCountOfUnreadIsAlwaysThatOfTheUnreadEntries(t *testing.T) {
	r := newRoom(t)
	random := rand.New(rand.NewPCG(6, 6))
	last := r.say(r.Person, "T-1", "@a @b").Seq

	for range 150 {
		reader, seq := []domain.Actor{r.a, r.b}[random.IntN(2)], 1+random.Int64N(last)
		switch random.IntN(6) {
		case 0:
			must(r.Channels.Read(t.Context(), reader, "T-1", channel.ReadRequest{To: &seq}))(t)
		case 1:
			_, _ = r.Channels.Erase(t.Context(), r.Person, "T-1", seq, channel.EraseRequest{}) // Not every entry can be.
		case 2:
			_, _ = r.Channels.Mark(t.Context(), reader, "T-1", seq, channel.MarkRequest{Pinned: new(true)})
		default:
			last = r.say(reader, "T-1", "x").Seq
		}

		var want int64
		for _, e := range must(r.Channels.Entries(t.Context(), reader, "T-1", channel.EntriesRequest{Unread: true, Page: domain.Page{Limit: 500}}))(t).Items {
			if !e.Erased {
				want++
			}
		}
		require.Equal(t, want, r.unread(reader)["T-1"])
	}
}

func TestAnAddressResolvesExactlyOrSaysWhyNot(t *testing.T) {
	r := newRoom(t)
	send := func(to string) error {
		return errorOf(r.Channels.Append(t.Context(), r.a, to, channel.AppendRequest{Body: "x"}))
	}
	Refused(t, domain.UnknownAddress, send("@bee"))
	service := must(r.Channels.RegisterParticipant(t.Context(), r.a, channel.RegisterRequest{Name: "b", Key: "ci:main"}))(t).Participant

	assert.Len(t, Refused(t, domain.AmbiguousAddress, send("@b")).Details.Candidates, 2)
	Refused(t, domain.AmbiguousAddress, errorOf(r.Channels.Append(t.Context(), r.a, "T-1", channel.AppendRequest{Body: "hello @b"})))
	require.NoError(t, send("@"+service.ID.String()))

	must(r.Channels.Retire(t.Context(), r.a, service.ID.String()))(t)
	Refused(t, domain.UnknownAddress, send("@"+service.ID.String()))
	require.NoError(t, send("@b"))
	assert.NotEqual(t, "b", r.show("@b").Channel.Handle, "the service took that first")

	must(r.Channels.RegisterParticipant(t.Context(), r.a, channel.RegisterRequest{Name: "ci", Key: "ci:main"}))(t)
	assert.EqualValues(t, 1, must(r.Channels.Unread(t.Context(), r.a, channel.UnreadRequest{As: "ci"}))(t).Items[0].Count)
	assert.Equal(t, service.ID, r.add(r.a, "T-1", channel.AppendRequest{Body: "Green", As: "ci"}).Author.ID)
	Refused(t, domain.Forbidden, errorOf(r.Channels.Append(t.Context(), r.a, "T-1", channel.AppendRequest{Body: "x", As: "b"})))
}

func TestARolesMailOutlivesItsSessionsAndOneHoldsItAtATime(t *testing.T) {
	r := newRoom(t)
	take := func(by domain.Actor) error {
		return errorOf(r.Sessions.TakeRole(t.Context(), by, agent.RoleRequest{Name: "reviewer"}))
	}
	require.NoError(t, take(r.a))
	Refused(t, domain.AlreadyClaimed, take(r.b))
	Refused(t, domain.Forbidden, errorOf(r.Channels.Retire(t.Context(), r.b, "reviewer")))
	Refused(t, domain.IDConflict, errorOf(r.Sessions.TakeRole(t.Context(), r.a, agent.RoleRequest{Name: "b"})))
	r.say(r.Person, "@reviewer", "First")
	assert.Equal(t, "First", must(r.Channels.Wait(t.Context(), r.a, "@reviewer", channel.WaitRequest{After: -1}))(t).Entry.Body)
	must(r.Channels.Read(t.Context(), r.a, "@reviewer", channel.ReadRequest{}))(t)
	r.say(r.Person, "@reviewer", "Second")

	r.Advance(time.Hour)
	rivals := []domain.Actor{r.As("b"), r.Agent("c")}
	errs := AtOnce(2, func(i int) error { return take(rivals[i]) })

	require.Equal(t, map[domain.Code]int{"": 1, domain.AlreadyClaimed: 1}, Tally(errs))
	heir := rivals[0]
	if errs[0] != nil {
		heir = rivals[1]
	}
	assert.Equal(t, map[string]int64{"reviewer": 1}, r.unread(heir))
	assert.Equal(t, "reviewer", r.add(heir, "T-1", channel.AppendRequest{Body: "Fine", As: "reviewer"}).Author.Name)
	Refused(t, domain.Forbidden, errorOf(r.Channels.Append(t.Context(), r.a, "T-1", channel.AppendRequest{Body: "x", As: "reviewer"})))
}

func TestAWaitEndsWithSomeoneElsesReplyInTheThread(t *testing.T) {
	r := newRoom(t)
	r.RunFeed()
	question := r.say(r.a, "T-1", "Which?")
	assert.Nil(t, must(r.Channels.Wait(t.Context(), r.a, "T-1", channel.WaitRequest{After: -1}))(t).Entry)
	waited := make(chan channel.WaitResult)
	go func() {
		result, err := r.Channels.Wait(t.Context(), r.a, "T-1", channel.WaitRequest{After: question.Seq, Thread: question.Seq, MS: 25_000})
		assert.NoError(t, err)
		waited <- result
	}()

	r.say(r.b, "T-1", "Another matter")
	r.add(r.a, "T-1", channel.AppendRequest{Body: "Anyone?", Parent: question.Seq})
	r.add(r.b, "T-1", channel.AppendRequest{Body: "This.", Parent: question.Seq})

	assert.Equal(t, "This.", (<-waited).Entry.Body)
	assert.Equal(t, "This.", must(r.Channels.Wait(t.Context(), r.a, "T-1", channel.WaitRequest{After: -1}))(t).Entry.Body, "it came before the wait")
}

func TestChangesNamesEveryChannelThatMovedAndNoOther(t *testing.T) {
	r := newRoom(t)
	token := ""
	moved := func() []string {
		changes := must(r.Channels.Changes(t.Context(), r.a, channel.ChangesRequest{Since: token}))(t)
		token = changes.Token
		return domain.Map(changes.Items, func(m channel.Moved) string { return m.Handle })
	}
	r.say(r.a, "T-1", "x")
	assert.Equal(t, []string{"T-1"}, moved())

	must(r.Channels.Read(t.Context(), r.b, "T-1", channel.ReadRequest{}))(t)
	r.Task()
	assert.Empty(t, moved())

	r.open(channel.OpenRequest{Handle: "new"})
	must(r.Channels.Mark(t.Context(), r.b, "T-1", 2, channel.MarkRequest{Tag: []string{"t"}}))(t)
	assert.ElementsMatch(t, []string{"new", "T-1"}, moved())

	Refused(t, domain.Invalid, errorOf(r.Channels.Changes(t.Context(), r.OtherWorkspace().Person, channel.ChangesRequest{Since: token})))
	Refused(t, domain.Invalid, errorOf(r.Channels.Changes(t.Context(), r.a, channel.ChangesRequest{Since: "x"})))
}
