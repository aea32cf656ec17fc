package memory_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/memory"
	"github.com/sinaris/sinaris/domain/packet"
	"github.com/sinaris/sinaris/domain/task"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

func bodies(t *testing.T, w *World, request memory.QueryRequest) []string {
	t.Helper()
	list, err := w.Memories.Query(t.Context(), w.Person, request)
	require.NoError(t, err)
	return domain.Map(list.Items, func(m memory.Memory) string { return m.Body })
}

func listed(t *testing.T, w *World, request memory.ListRequest) domain.List[memory.Memory] {
	t.Helper()
	list, err := w.Memories.List(t.Context(), w.Person, request)
	require.NoError(t, err)
	return list
}

func TestAMemoryIsFoundByAnyOfItsWordsHoweverTheyAreSpelt(t *testing.T) {
	t.Parallel()
	w := New(t)
	const retries, header, both = "Retries are capped", "parseHeader allocates", "A retry must keep its headers"
	w.Remember(w.Person, retries)
	w.Remember(w.Person, header, "net/wire_format.go")
	w.Remember(w.Person, both)
	w.Remember(w.Person, "用户登录必须")
	other := w.OtherWorkspace()
	other.Remember(other.Person, "Retries elsewhere")

	for text, want := range map[string][]string{
		"RETRYING": {retries, both}, "parse_header": {header, both}, "parseheader": {header}, "wire format": {header},
		"登录": {"用户登录必须"}, "other.go": {}, "the of": {}, `'a' & !(b) \ <-> :* "%`: {}, "“été” — 配置 ’": {},
	} {
		assert.Equal(t, want, bodies(t, w, memory.QueryRequest{Text: text}), text)
	}
	assert.Equal(t, []string{both}, bodies(t, w, memory.QueryRequest{Text: "header retry", Limit: 1}))
}

func TestAMemoryIsMarkedWhenALaterTaskChangesItsFileUntilItIsRenewed(t *testing.T) {
	t.Parallel()
	w := New(t)
	builder := w.Agent("builder")
	w.Claim(builder, w.Task())
	assert.Equal(t, "T-1", w.Remember(builder, "It streams", "./a.go", "b.go", "a.go").Source)
	w.Advance(time.Minute)
	w.Change(builder, "T-1", "a.go")
	assert.False(t, listed(t, w, memory.ListRequest{}).Items[0].Stale, "its own task is no news")

	w.Claim(builder, w.Task())
	w.Change(builder, "T-2", "b.go", "c.go")
	assert.Equal(t, []string{"b.go"}, listed(t, w, memory.ListRequest{}).Items[0].Changed())
	shown, err := w.Packets.Show(t.Context(), w.Person, w.Create(task.CreateRequest{Title: "Stream less"}), packet.Request{})
	require.NoError(t, err)
	assert.Contains(t, shown.Context.Markdown(), "may be out of date, as b.go changed since:\n> It streams")

	w.Advance(time.Minute)
	renewed := w.Remember(w.Person, "It streams\r\n")
	assert.Equal(t, []memory.Memory{renewed}, listed(t, w, memory.ListRequest{}).Items)
	assert.Equal(t, "MEM-1", renewed.ID.String())
	assert.False(t, renewed.Stale)
	assert.Len(t, renewed.Files, 2)
}

func TestAForgottenMemoryIsInNoListAndNoEvent(t *testing.T) {
	t.Parallel()
	w := New(t)
	for _, body := range []string{"first", "private", "third"} {
		w.Remember(w.Person, body)
	}
	_, err := w.Memories.Forget(t.Context(), w.Person, "mem-2")
	require.NoError(t, err)
	_, err = w.Memories.Forget(t.Context(), w.Person, "MEM-2")
	Refused(t, domain.NotFound, err)

	first := listed(t, w, memory.ListRequest{Page: domain.Page{Limit: 1}})
	rest := listed(t, w, memory.ListRequest{Page: domain.Page{Cursor: *first.NextCursor}})
	assert.Equal(t, "third first", first.Items[0].Body+" "+rest.Items[0].Body)
	assert.NotContains(t, fmt.Sprintf("%+v", w.Events("")), "private")
}

func TestABadMemoryIsRefused(t *testing.T) {
	t.Parallel()
	w := New(t)
	for _, c := range []struct {
		code    domain.Code
		request memory.AddRequest
	}{
		{domain.Invalid, memory.AddRequest{Body: " "}},
		{domain.TooLarge, memory.AddRequest{Body: strings.Repeat("x", 4001)}},
		{domain.Invalid, memory.AddRequest{Body: "x", Files: []memory.Tie{{Path: "../a"}}}},
		{domain.Invalid, memory.AddRequest{Body: "x", Files: []memory.Tie{{Path: "/etc/a"}}}},
		{domain.Invalid, memory.AddRequest{Body: "x", Embedding: &memory.Embedding{Model: "m", Vector: []float32{0}}}},
	} {
		_, err := w.Memories.Add(t.Context(), w.Person, c.request)
		Refused(t, c.code, err)
	}
	w.Remember(w.Person, strings.Repeat("配", 4000))
}

// rememberPets gives memories vectors, and returns a query that only a vector can match to the cat.
func rememberPets(t *testing.T, w *World) memory.QueryRequest {
	t.Helper()
	for body, embedding := range map[string]memory.Embedding{
		"A cat": {Model: "m", Vector: []float32{1, 0.1}}, "A dog": {Model: "m", Vector: []float32{0, 1}},
		"A lynx": {Model: "other", Vector: []float32{1, 0}}, "A puma": {Model: "m", Vector: []float32{1, 0, 0}},
	} {
		_, err := w.Memories.Embed(t.Context(), w.Person, w.Remember(w.Person, body).ID.String(), embedding)
		require.NoError(t, err)
	}
	w.Remember(w.Person, "Feline by name")
	assert.Len(t, listed(t, w, memory.ListRequest{Unembedded: "m"}).Items, 2)
	return memory.QueryRequest{Text: "feline", Embedding: &memory.Embedding{Model: "m", Vector: []float32{1, 0}}}
}

func TestWithoutPgvectorWordsAloneAnswer(t *testing.T) {
	t.Parallel()
	w := New(t)
	dbtest.DropPgvector(t, w.Pool)
	assert.Equal(t, []string{"Feline by name"}, bodies(t, w, rememberPets(t, w)))
}
