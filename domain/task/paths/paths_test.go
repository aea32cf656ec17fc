package paths_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/sinaris/sinaris/domain/task/paths"
)

func overlap(a, b string) bool {
	_, found := paths.Overlap([]string{a}, []string{b})
	return found
}

func TestAGlobCoversWhatItMatchesAndAllInAFolder(t *testing.T) {
	t.Parallel()
	files := []string{"README.md", "src/a.go", "src/deep/b.go", "src.go", "app/[id]/page.tsx"}
	for glob, covered := range map[string]int{
		"src": 2, "src/": 2, "./src/**": 2, "src/*": 2, "**/*.go": 3, "*.go": 1, ".": 5, "app/[id]/page.tsx": 1, "{src,app}/**": 3, "sr": 0,
	} {
		assert.Len(t, paths.Outside([]string{glob}, files), len(files)-covered, glob)
	}
	assert.Empty(t, paths.Outside(nil, files))
}

func TestGlobsThatShareNoFileDoNotOverlap(t *testing.T) {
	t.Parallel()
	for pair, want := range map[[2]string]bool{
		{"a.go", "b.go"}: false, {"src/**", "docs/**"}: false, {"**/*.go", "**/*.md"}: false, {"src/a*.go", "src/b*.go"}: false,
		{"*.md", "src/**"}: false, {"src/a.go", "**/*.md"}: false, {"src", "src2"}: false,
		{"a.go", "./a.go"}: true, {"src", "src/a.go"}: true, {"src", "**/*.go"}: true, {"src/*_test.go", "src/a*"}: true, {"{a/b,c}/d.go", "a/b/*.go"}: true,
	} {
		assert.Equal(t, want, overlap(pair[0], pair[1]), pair)
		assert.Equal(t, want, overlap(pair[1], pair[0]), pair)
	}
}

func TestGlobsThatCoverTheSameFileOverlap(t *testing.T) {
	t.Parallel()
	joined := func(segments ...string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(segments), 1, 3), func(parts []string) string { return strings.Join(parts, "/") })
	}
	globs := joined("a", "b", "*", "**", "a*", "{a,b}", "?")
	for seed := range 3000 {
		suffixes := []string{"", "/*.go", "/x.go"}
		a, b := globs.Example(seed)+suffixes[seed%3], globs.Example(-seed)+suffixes[seed/3%3]
		file := joined("a", "b", "ab").Example(seed/2) + "/x.go"
		if paths.Cover([]string{a}, file) && paths.Cover([]string{b}, file) {
			assert.True(t, overlap(a, b), "%s and %s both cover %s", a, b, file)
		}
	}
}
