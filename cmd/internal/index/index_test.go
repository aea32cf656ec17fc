package index

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/sinaris/sinaris/domain"
)

// fixture is a repository and its index.
type fixture struct {
	*Index
	t          *testing.T
	dir, cache string
}

func newScene(t *testing.T, pathsAndTexts ...string) fixture {
	t.Helper()
	t.Parallel()
	s := fixture{t: t, dir: t.TempDir(), cache: t.TempDir()}
	git(t, s.dir, "init", "--quiet")
	s.write(pathsAndTexts...)
	var err error
	s.Index, err = Open(t.Context(), s.cache, s.dir)
	require.NoError(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// write dates files in the past, where their stamps are trusted.
func (s fixture) write(pathsAndTexts ...string) {
	s.t.Helper()
	for i := 0; i < len(pathsAndTexts); i += 2 {
		path, past := filepath.Join(s.dir, pathsAndTexts[i]), time.Now().Add(-time.Hour)
		require.NoError(s.t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(s.t, os.WriteFile(path, []byte(pathsAndTexts[i+1]), 0o644))
		require.NoError(s.t, os.Chtimes(path, past, past))
	}
}

func (s fixture) commit(message string, pathsAndTexts ...string) {
	s.t.Helper()
	s.write(pathsAndTexts...)
	git(s.t, s.dir, "add", "--all")
	git(s.t, s.dir, "commit", "--quiet", "--allow-empty", "--allow-empty-message", "--message", message)
}

func (s fixture) refresh() Changes {
	s.t.Helper()
	changes, err := s.Refresh(s.t.Context(), noProgress)
	require.NoError(s.t, err)
	return changes
}

func (s fixture) search(query string) []string {
	s.t.Helper()
	s.refresh()
	return pathsFor(s.t, s.Index, query)
}

func TestAWordIsFoundHoweverCodeSpellsIt(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("a walrus\r\n")
	require.NoError(t, err)
	s := newScene(t,
		"a.go", "func parseHTTPHeader() {}", "b.py", "def retry_budget(): pass", "c.txt", "\ufeffÉCOLE\r\n", "d.txt", "读取配置文件", "e.txt", wide,
		"ledger/x.txt", "nothing", "odd name\n.txt", "newt",
	)
	for query, want := range map[string]string{
		"http headers": "a.go", "parse_http_header": "a.go", "RetryBudget": "b.py", "how are retries budgeted?": "b.py", "école": "c.txt", "配置": "d.txt",
		"walrus": "e.txt", "ledger": "ledger/x.txt", "newt": "odd name\n.txt",
	} {
		assert.Equal(t, []string{want}, s.search(query), query)
	}
	assert.Empty(t, s.search("zebra"))
	assert.Empty(t, s.search("?!"))
}

func TestTheFileThatDefinesANameComesBeforeThoseThatUseIt(t *testing.T) {
	s := newScene(t)
	s.commit("first", "core.go", "package x\n\n"+strings.Repeat("// Filler words.\n", 200)+"func (s *S) OpenLedger() {}\n")
	s.commit("Use OpenLedger", "open_ledger.go", strings.Repeat("s.OpenLedger()\n", 9))

	assert.Equal(t, []string{"core.go", "open_ledger.go"}, s.search("OpenLedger"))
	found, err := s.Search(Query{Text: "OpenLedger", Limit: 1})
	require.NoError(t, err)
	excerpts, err := s.Excerpts(found, "core.go", 3, 1)
	require.NoError(t, err)
	assert.Equal(t, []Excerpt{{Path: "core.go", First: 203, Lines: []string{"func (s *S) OpenLedger() {}"}}}, excerpts)
}

func TestFilesWithNoneOfTheWordsAreFoundThroughHistoryImportsAndTests(t *testing.T) {
	s := newScene(t)
	s.commit("one", "cart.py", "import money\ndef checkout(): pass")
	s.commit("", "money.py", "x = 1")
	s.commit("nothing changed")
	s.commit("three", "tests/test_cart.py", "y = 2")
	s.commit("Mend the daylight saving bug", "clock.py", "z = 3")
	s.commit("five", "cart.py", "import money\ndef checkout(): return", "schema.sql", "select 1")
	s.commit("six", "stranger.py", "w = 4")

	assert.ElementsMatch(t, []string{"cart.py", "money.py", "tests/test_cart.py", "schema.sql"}, s.search("checkout"))
	assert.Equal(t, []string{"clock.py"}, s.search("daylight"))
	found, err := s.Search(Query{Text: "checkout", Limit: 1})
	require.NoError(t, err)
	assert.Equal(t, "tests/test_cart.py", found.Tests[0].Path)

	git(t, s.dir, "checkout", "--quiet", "--orphan", "afresh")
	assert.Empty(t, s.search("daylight"))
}

func TestOnlyWhatHasChangedIsReadAgain(t *testing.T) {
	s := newScene(t, "a.txt", "apple", "b.txt", "berry", "c.txt", "cherry")
	assert.Equal(t, Changes{Read: 3}, s.refresh())
	assert.Equal(t, Changes{}, s.refresh())

	s.write("a.txt", "apricot")
	require.NoError(t, os.Remove(filepath.Join(s.dir, "b.txt")))
	assert.Equal(t, Changes{Read: 1, Removed: 1}, s.refresh())
	assert.Empty(t, s.search("apple berry"))
	assert.Equal(t, []string{"a.txt"}, s.search("apricot"))

	// Two edits within one tick of the clock.
	path, tick := filepath.Join(s.dir, "c.txt"), time.Now()
	for _, fruit := range []string{"melon", "lemon"} {
		require.NoError(t, os.WriteFile(path, []byte(fruit), 0o644))
		require.NoError(t, os.Chtimes(path, tick, tick))
		assert.Equal(t, []string{"c.txt"}, s.search(fruit))
	}
	assert.NotContains(t, git(t, s.dir, "status", "--porcelain", "--ignored"), ".db")
}

func TestWhatIsIgnoredSecretGeneratedOrOutsideIsNeverRead(t *testing.T) {
	outside := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(outside, "x.txt"), []byte("needle"), 0o644))
	s := newScene(t)
	s.commit("first", "tracked.log", "needle", "moved/x.txt", "hay")
	s.write(
		"kept.txt", "needle", ".gitignore", "*.log\nbuild/", "build/a.txt", "needle", ".env.local", "needle", "deploy/Server.PEM", "needle",
		"key", "-----BEGIN OPENSSH PRIVATE KEY-----\nneedle", "a.bin", "needle\x00", "a.go", "// Code generated by x. DO NOT EDIT.\nneedle",
		"yarn.lock", "needle", "web/node_modules/a.js", "needle", "bundle.js", strings.Repeat("needle ", 1000), "huge.txt", strings.Repeat("needle\n", 200_000),
	)
	require.NoError(t, os.Symlink(filepath.Join(outside, "x.txt"), filepath.Join(s.dir, "link.txt")))
	require.NoError(t, os.RemoveAll(filepath.Join(s.dir, "moved")))
	s.write("build/x.txt", "needle")
	require.NoError(t, os.Symlink("build", filepath.Join(s.dir, "moved")))

	assert.Equal(t, []string{"kept.txt"}, s.search("needle"))
	profile, err := s.Profile()
	require.NoError(t, err)
	assert.Equal(t, map[string]int{"secret": 3, "binary": 1, "generated": 4, "large": 1, "link": 3}, profile.Skipped)
	for _, path := range []string{"tracked.log", "build/a.txt", ".env.local", "key", "link.txt", "moved/x.txt", ".git/config", "../x"} {
		excerpts, err := s.Reading(path, 1, 1, 10)
		require.NoError(t, err)
		assert.Empty(t, excerpts, path)
	}
}

func TestAnExcerptKeepsItsLineNumbersAndLosesItsSecrets(t *testing.T) {
	key := "-----BEGIN PRIVATE KEY-----\nMIIBVQIBADANBg\nkqhkiG9w0BAQEF\n-----END PRIVATE KEY-----"
	s := newScene(t, "a.py", "x = `\n"+key+"`\npassword = \"hunter2hunter2\"\r\nneedle\n")
	s.refresh()
	excerpts, err := s.Reading("a.py", 1, 9, 2)
	require.NoError(t, err)
	assert.NotRegexp(t, "MIIB|kqhk|hunter2", fmt.Sprint(excerpts))
	assert.Equal(t, Excerpt{Path: "a.py", First: 7, Lines: []string{"needle"}}, excerpts[3])
}

func TestNoPartOfALongKeyIsInAnExcerpt(t *testing.T) {
	body := strings.Repeat("    \"MIIBVQIBADANBgkqhkiG9w0BAQEF\" +\n", 30)
	s := newScene(t, "Keys.java", "String key = \"-----BEGIN RSA PRIVATE KEY-----\" +\n"+body+"\"-----END RSA PRIVATE KEY-----\";\nafter")
	s.refresh()
	excerpts, err := s.Reading("Keys.java", 15, 9, 5)
	require.NoError(t, err)
	assert.NotContains(t, fmt.Sprint(excerpts), "MIIB")
	assert.Contains(t, fmt.Sprint(excerpts), "after")
}

func TestConsentDoesNotPassToAnotherRepositoryInTheSameFolder(t *testing.T) {
	s := newScene(t)
	given := Consent{Provider: "p", Model: "m", Address: "a"}
	require.NoError(t, s.Consent(given))
	for _, want := range []Consent{given, {}} {
		consent, err := ConsentOf(s.cache, s.dir)
		require.NoError(t, err)
		assert.Equal(t, want, consent)
		require.NoError(t, os.RemoveAll(filepath.Join(s.dir, ".git")))
		git(t, s.dir, "init", "--quiet")
	}
}

func TestSymbolsAndImportsAreReadInManyLanguages(t *testing.T) {
	t.Parallel()
	for file, c := range map[string]struct{ text, symbols, imports string }{
		"a.go":   {"import (\n\t\"x/y/store\"\n)\ntype Tx struct{}\nfunc (t *Tx) Do() {\n\tvar local int\n}\nfunc New[T any]() {}", "Tx Do New", "store"},
		"a.py":   {"from app.models import User\nclass Cart:\n    async def pay(self):", "Cart pay", "app models User"},
		"a.ts":   {"import { a } from './lib/util.js'\nexport const limit = 1\nexport default async function run() {", "limit run", "util"},
		"a.rs":   {"use crate::net::Socket;\npub(crate) async fn serve() {\npub struct Pool {", "serve Pool", "crate net Socket"},
		"a.c":    {"#include \"dict.h\"\n#define SIZE 4\nstatic int *grow(dict *d) {\n    free(d);\nint shrink(void);", "SIZE grow", "dict"},
		"A.java": {"public final class A {\n    private List<String> names(int n) {\n    private int x = f(1);", "A names", ""},
		"a.sh":   {"count() {\n  wc -w\n}", "count", ""},
		"a.md":   {"# Install\n#tag\nimport this\n```sh\n# a comment\n```", "Install", ""},
	} {
		o := outlineOf(file, c.text)
		assert.Equal(t, c.symbols, strings.Join(domain.Map(o.symbols, func(s symbol) string { return s.name }), " "), file)
		assert.Equal(t, c.imports, strings.Join(o.imports, " "), file)
	}
}

func TestAProfileNamesLanguagesFrameworksAndTestCommands(t *testing.T) {
	s := newScene(
		t,
		"go.mod",
		"require (\n github.com/go-chi/chi/v5 v5.0.0\n github.com/spf13/cobra v1.0.0 // indirect\n)",
		"Makefile",
		"test:\n\tgo test",
		"pnpm-lock.yaml",
		"",
		"package.json",
		"\ufeff"+`{"description": "not vue", "scripts": {"test": "vitest"}, "devDependencies": {"@angular/core": "1"}}`,
		"api/requirements.txt",
		"Django>=4\r\n# flask",
		"api/main.py",
		strings.Repeat("def f(): pass\n", 50),
		"web/package.json",
		"{",
	)
	s.refresh()
	profile, err := s.Profile()
	require.NoError(t, err)
	assert.Equal(t, []string{"angular", "chi", "django"}, profile.Frameworks)
	assert.Equal(t, []string{"make test", "go test ./...", "pnpm test"}, profile.TestCommands)
	assert.Equal(t, Share{"Python", 1, 700}, profile.Languages[0])
	assert.Equal(t, "api/", profile.Layout[0].Name)
}

func TestACheckoutInsideALargerRepositoryHasOnlyItsOwnFilesAndHistory(t *testing.T) {
	s := newScene(t)
	s.commit("Mend the tides", "app/a.txt", "x", "other/b.txt", "tides")
	inner, err := Open(t.Context(), s.cache, filepath.Join(s.dir, "app"))
	require.NoError(t, err)
	defer inner.Close()
	s.Index = inner
	assert.Equal(t, []string{"a.txt"}, s.search("tides"))
}

func TestVectorsFindWhatWordsMissAndOnlyAChangedOutlineIsSentAgain(t *testing.T) {
	s := newScene(t, "a.go", "func feline() { private() }", "b.go", "func canine() {}", "c.go", "// cat")
	var sent []string
	embed := func() {
		s.refresh()
		paths, err := s.Unembedded(false)
		require.NoError(t, err)
		require.NoError(t, s.Embed(t.Context(), paths, func(_ context.Context, texts []string) ([][]float32, error) {
			sent = append(sent, texts...)
			return domain.Map(texts, func(text string) []float32 { return []float32{float32(strings.Count(text, "feline")) - 0.1, 0.01} }), nil
		}, noProgress))
	}
	embed()
	s.write("a.go", "func feline() { other() }", "b.go", "func lupine() {}")
	embed()
	assert.Equal(t, []string{"a.go\nfeline", "b.go\ncanine", "c.go", "b.go\nlupine"}, sent)

	found, err := s.Search(Query{Text: "cat", Limit: 9, Vector: []float32{1, 0}})
	require.NoError(t, err)
	assert.Equal(t, []Hit{{Path: "c.go", Score: 1}, {Path: "a.go", Score: 1}}, found.Hits)

	require.NoError(t, s.Consent(Consent{}))
	paths, err := s.Unembedded(false)
	require.NoError(t, err)
	assert.Len(t, paths, 3)
}

func TestAnIndexWaitsItsTurnAndGoesWithItsCheckout(t *testing.T) {
	s := newScene(t)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := Open(ctx, s.cache, s.dir)
	assert.Equal(t, domain.Timeout, domain.CodeOf(err))

	other := t.TempDir()
	_, err = Open(t.Context(), s.cache, other)
	require.ErrorContains(t, err, "not in a git repository")
	git(t, other, "init", "--quiet")
	require.NoError(t, os.RemoveAll(s.dir))
	x, err := Open(t.Context(), s.cache, other)
	require.NoError(t, err)
	require.NoError(t, x.Close())
	assert.NoDirExists(t, Folder(s.cache, s.dir))
}
