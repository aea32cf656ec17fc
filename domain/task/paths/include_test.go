package paths_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain/task/paths"
)

func TestGlobsAreComparedAsSetsOfFiles(t *testing.T) {
	t.Parallel()
	includes := func(outer, inner string) bool { return paths.Include(strings.Fields(outer), strings.Fields(inner)) }
	for _, pair := range [][2]string{
		{"**/*.go", "*/*.go"}, {"**/*.go", "*.go"}, {"src", "src/**/*.go"}, {"src/*.go", "src/?.go"}, {"src/*.go", "src/[a-c].go"}, {"*.{go,md}", "*.go"},
		{"**/*.go", "**/*_test.go"}, {"src docs", "src"}, {".", "src"}, {"app/*/page.tsx", "app/[id]/page.tsx"}, {"app/[id]", "app/i"}, {"a*", "a?*"},
	} {
		assert.True(t, includes(pair[0], pair[1]), "%s is wider than %s", pair[0], pair[1])
		assert.False(t, includes(pair[1], pair[0]), "%s is narrower than %s", pair[1], pair[0])
	}
	for _, pair := range [][2]string{
		{"a b", "b a"}, {"src", "./src/"}, {"src", "src/**"}, {"{src,app}/**", "app src"}, {"**", "."}, {"*", "**/*"}, {"**/*.go", "*.go */**/*.go"},
	} {
		assert.True(t, includes(pair[0], pair[1]) && includes(pair[1], pair[0]), "%s is the same as %s", pair[0], pair[1])
	}
}

func TestGlobsThatAreTooHardToCompareAreNotIncluded(t *testing.T) {
	t.Parallel()
	assert.False(t, paths.Include([]string{"a*"}, []string{strings.Repeat("{a,b}", 40)}))
	assert.False(t, paths.Include([]string{"*a" + strings.Repeat("?", 40), "?"}, []string{strings.Repeat("?", 60) + "*"}))
}

// Every path of up to five characters is tried. So that none longer is needed to tell two globs apart, the second assertion is of a share.
func TestInclusionAgreesWithDoublestar(t *testing.T) {
	t.Parallel()
	files := []string{"a", "b", "c"}
	for i := 0; len(files[i]) < 5; i++ {
		files = append(files, files[i]+"a", files[i]+"b", files[i]+"c")
		if len(files[i]) < 4 {
			files = append(files, files[i]+"/a", files[i]+"/b", files[i]+"/c")
		}
	}
	files = append(files, "a/a/a/a", "c/c/c/a", "c/c/c/c")
	random := rand.New(rand.NewPCG(21, 4))
	parts := []string{"a", "b", "*", "**", "?", "a*", "*b", "[ab]", "[!a]", "{a,b}", "{a,b/*}", "{**/a,b}", "*{a,}", "a**", `\a`}
	type sample struct {
		globs   []string
		covered []bool
	}
	samples := make([]sample, 150)
	for i := range samples {
		for range 1 + random.IntN(2) {
			segments := make([]string, 1+random.IntN(3))
			for j := range segments {
				segments[j] = parts[random.IntN(len(parts))]
			}
			samples[i].globs = append(samples[i].globs, strings.Join(segments, "/"))
		}
		for _, file := range files {
			samples[i].covered = append(samples[i].covered, paths.Cover(samples[i].globs, file))
		}
	}

	var seemIncluded, included int
	for range 3000 {
		outer, inner := samples[random.IntN(len(samples))], samples[random.IntN(len(samples))]
		var lost []string
		for i, file := range files {
			if inner.covered[i] && !outer.covered[i] {
				lost = append(lost, file)
			}
		}
		if len(lost) == 0 && slices.Contains(inner.covered, true) {
			seemIncluded++
		}
		if paths.Include(outer.globs, inner.globs) {
			included++
			require.Empty(t, lost, "%q does not include %q", outer.globs, inner.globs)
		}
	}
	assert.Greater(t, included, seemIncluded/2)
}
