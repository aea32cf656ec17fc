package e2e_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheTutorialsCommandsShipAMilestone(t *testing.T) {
	t.Parallel()
	tutorial, err := os.ReadFile("../../../docs/tutorial.md")
	require.NoError(t, err)
	script := "set -e\n"
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(tutorial, -1) {
		script += regexp.MustCompile(`(?m)^(.+?) +# fails.*$`).ReplaceAllString(string(block[1]), "if $1; then exit 1; fi")
	}

	output := newShell(t).output(script)

	assert.Contains(t, output, "The delivery gate is open")
	assert.Contains(t, output, "Greet a name")
}

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob("../../../docs/*.md")
	readme, err := os.ReadFile("../../../README.md")
	require.NoError(t, err)
	for _, page := range pages {
		assert.Contains(t, string(readme), "(docs/"+filepath.Base(page)+")")
	}

	for _, page := range append(pages, "../../../README.md") {
		markdown, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`).FindAllStringSubmatch(fencedCode.ReplaceAllString(string(markdown), ""), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if assert.True(t, exists(target), "%s: %s", page, link[0]) && link[2] != "" {
				assert.Contains(t, anchorsOf(t, target), link[2], page)
			}
		}
	}
}

func anchorsOf(t *testing.T, page string) (anchors []string) {
	t.Helper()
	markdown, err := os.ReadFile(page)
	require.NoError(t, err)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.+)$`).FindAllStringSubmatch(strings.ToLower(string(markdown)), -1) {
		anchors = append(anchors, strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(heading[1], ""), " ", "-"))
	}
	return anchors
}
