//go:build browser

package e2e_test

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/hub"
	"github.com/sinaris/sinaris/domain/domaintest"
)

var (
	screenshots     = flag.String("screenshots", "", "a folder to save a picture of each page in")
	picturedBacklog = flag.String("pictured-backlog", "", "a beads file to show in place of a generated one")
)

const (
	mostScriptAndStyle = 100_000

	// The Board's columns and diagrams may scroll; the page and its panes may not.
	sidewaysScroll = `[document.documentElement, ...document.querySelectorAll("body, nav, main, main > *, .panel, .panel > *")]
		.filter((e) => e.scrollWidth > e.clientWidth + 1 && e.id !== "board" && !e.matches(".stage, .clip")).map((e) => e.id || e.className || e.tagName)`
	loadedBytes = `performance.getEntriesByType("resource").filter((r) => /\.(js|css)$/.test(r.name)).reduce((sum, r) => sum + r.decodedBodySize, 0)`
	linksOfPage = `[...document.querySelectorAll("a[href^='/']:not([download])")].map((a) => a.getAttribute("href")).join("\n")`
	startAxe    = `(window.faults = null, axe.run({resultTypes: ["violations"], preload: false}).then((result) => window.faults = result.violations
		.filter((v) => v.impact === "serious" || v.impact === "critical")
		.map((v) => v.id + ": " + v.nodes.slice(0, 3).map((n) => n.target + " " + (n.any[0]?.message ?? "")).join("; ")).join("\n")), true)`
)

var (
	identifier = regexp.MustCompile(`[0-9a-f-]{36}|\d+|\b(channels|agents)/[^/]+`)
	isDownload = regexp.MustCompile(`/export|\.csv|\.md|/evidence/|/api/`)
)

// shapeOf is what the pages of one template have in common.
func shapeOf(link string) string {
	parsed, _ := url.Parse(link)
	return strings.Trim(strings.TrimPrefix(identifier.ReplaceAllString(parsed.Path, "${1}_"), "/workspaces/_"), "/")
}

// inspectEveryPage follows links from some pages, and inspects one of each shape. It returns the shapes.
func (b tab) inspectEveryPage(server string, links ...string) (shapes []string) {
	b.t.Helper()
	seen := map[string]bool{}
	for ; len(links) > 0; links = links[1:] {
		shape := shapeOf(links[0])
		if seen[shape] || isDownload.MatchString(links[0]) {
			continue
		}
		seen[shape], shapes = true, append(shapes, shape)
		b.run(chromedp.Navigate(server + links[0]))
		b.await("window.neverReloaded = true", "true")
		b.await(fmt.Sprintf("(bytes => bytes > 0 && bytes <= %d || bytes)(%s)", mostScriptAndStyle, loadedBytes), "true")
		b.inspect(shape)
		links = append(links, strings.Fields(b.valueOf(linksOfPage))...)
	}
	return shapes
}

// inspect looks for faults of layout and accessibility in the page that is open.
func (b tab) inspect(shape string) {
	b.t.Helper()
	axe, err := os.ReadFile("../../../node_modules/axe-core/axe.min.js")
	require.NoError(b.t, err, "make test-browser installs it")
	b.valueOf("function () {" + string(axe) + "\n}()")
	for _, view := range []struct {
		width, height int64
		scheme        string
	}{{390, 844, "light"}, {390, 844, "dark"}, {1440, 860, "dark"}, {1440, 860, "light"}} {
		name := fmt.Sprintf("%s %d %s", shape, view.width, view.scheme)
		b.emulate(view.width, view.height, view.scheme)
		assert.Empty(b.t, b.valueOf(sidewaysScroll), "%s scrolls sideways", name)
		// Layout goes by the width and colour by the scheme, so two of the four views show every fault.
		if (view.width == 390) == (view.scheme == "dark") {
			b.await(startAxe, "true")
			b.await("window.faults !== null", "true")
			assert.Empty(b.t, b.valueOf("window.faults"), name)
		}
		if *screenshots != "" {
			file := strings.NewReplacer("/", "-", " ", "-").Replace(strings.TrimPrefix(b.t.Name(), "TestBrowserPages") + " " + name)
			picture, err := b.screenshot()
			require.NoError(b.t, err)
			require.NoError(b.t, os.WriteFile(filepath.Join(*screenshots, file+".png"), picture, 0o644))
		}
	}
}

func (p project) pagesOf(workspace string, pages ...string) (links []string) {
	for _, path := range append([]string{"board", "find?q=a", "knowledge?q=slug"}, pages...) {
		links = append(links, "/workspaces/"+workspace+"/"+path)
	}
	return links
}

func TestBrowserPagesWhenEmpty(t *testing.T) {
	t.Parallel()
	p := project{shell: newShell(t).withOutsideDatabase()}
	p.hub = run[hub.Report](p.shell, "hub", "--detach")
	b := p.openPage(t)
	b.awaitWithin("#no-workspaces", "sinaris demo")
	b.run(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		found, err := cdp.Call(ctx, target, page.GetInstallabilityErrors, cdp.Empty{})
		assert.Empty(t, found.InstallabilityErrors)
		return err
	}))
	assert.Contains(t, b.inspectEveryPage(p.hub.URL, "/workspaces"), "tokens")

	p = p.startProject()
	assert.Subset(t, b.inspectEveryPage(p.hub.URL, p.pagesOf(p.workspace)...), []string{"inbox", "plans", "agents", "evaluator", "members", "tasks/new"})
}

func TestBrowserPagesOfTheDemo(t *testing.T) {
	p, model := startScriptedProject(t)
	demo := run[struct {
		Workspace struct{ ID string }
		Root      string
	}](p.shell, "demo")
	p.dir = demo.Root
	model.say("engineer", calling(use("write", "path", "NOTES.md", "content", "Slugs are for ever.\n")))
	p.runs("implement", "Add notes")
	p.must("approval", "chain", "set", "release", "maintainer")
	_, _ = try[struct{}](p.shell, "evaluator", "gate", "--milestone", "first-release") // It asks for the approval.
	require.NoError(t, os.WriteFile(p.dir+"/.sinaris/later.md", []byte(domaintest.Proposal("later", "context_action: update_project").Content), 0o644))
	p.must("proposal", "publish", ".sinaris/later.md")

	shapes := p.openPage(t).inspectEveryPage(p.hub.URL, p.pagesOf(demo.Workspace.ID, "tasks/T-3", "origin?path=slug.sh")...)

	assert.Subset(t, shapes, []string{"tasks/T-_", "plans/PH-_", "plans/M-_", "evaluator/R-_", "channels_", "agents_", "pipelines/RUN-_", "evaluator/report"})
}

func TestBrowserPagesOfALargeBacklog(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.must("import", "beads", cmp.Or(*picturedBacklog, writeBacklog(t, 2_700, true)))

	assert.Contains(t, p.openPage(t).inspectEveryPage(p.hub.URL, p.pagesOf(p.workspace)...), "tasks/T-_")
}
