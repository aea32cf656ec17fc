//go:build browser

package e2e_test

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

const pageTimeout = 30 * time.Second

// tab is a signed-in page in a browser of its own. A script error, or anything that the content security
// policy had to stop, fails the test.
type tab struct {
	t   *testing.T
	run func(...chromedp.Action[chromedp.Void])
	// evaluate returns the value of a JavaScript expression, as text.
	evaluate   func(expression string) (string, error)
	screenshot func() ([]byte, error)
}

// openTab opens the Board, and waits until it is live.
func (p project) openTab(t *testing.T) tab {
	t.Helper()
	opened := p.open(t, failOnError)
	opened.awaitText("#connection", "Live")
	return opened
}

// openPage opens a tab that is refused nothing, so that any error in its console fails the test.
func (p project) openPage(t *testing.T) tab {
	t.Helper()
	return p.open(t, func(t *testing.T, event any) {
		t.Helper()
		failOnError(t, event)
		if added, isEntry := event.(*log.EventEntryAdded); isEntry && added.Entry.Level == log.EntryLevelError {
			t.Errorf("console error: %s %s", added.Entry.Text, added.Entry.URL)
		}
	})
}

func (p project) open(t *testing.T, listen func(*testing.T, any)) tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.WindowSize(1900, 900), chromedp.DisableGPU,
		chromedp.NoInheritEnv, chromedp.Env("HOME="+p.home, "PATH="+os.Getenv("PATH")),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium will not start as root otherwise.
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(t.Context(), options...)
	t.Cleanup(stopAllocator)
	browser, stopBrowser := chromedp.NewContext(allocator, chromedp.WithListener(func(event any) { listen(t, event) }))
	t.Cleanup(stopBrowser)
	require.NoError(t, chromedp.Do(browser, chromedp.Navigate(p.hub.LoginURL)))

	opened := tab{t: t}
	opened.run = func(steps ...chromedp.Action[chromedp.Void]) {
		t.Helper()
		ctx, cancel := context.WithTimeout(browser, pageTimeout)
		defer cancel()
		require.NoError(t, chromedp.Do(ctx, steps...))
	}
	opened.evaluate = func(expression string) (string, error) {
		return chromedp.Run(browser, chromedp.Evaluate[string]("String("+expression+")"))
	}
	opened.screenshot = func() ([]byte, error) { return chromedp.Run(browser, chromedp.CaptureScreenshot()) }
	// The mark is gone after a reload.
	opened.await(`window.neverReloaded = true`, "true")
	return opened
}

func failOnError(t *testing.T, event any) {
	t.Helper()
	switch event := event.(type) {
	case *runtime.EventExceptionThrown:
		t.Errorf("script error: %s %s", event.ExceptionDetails.Text, event.ExceptionDetails.Exception.Description)
	case *log.EventEntryAdded:
		if event.Entry.Source == log.EntrySourceSecurity {
			t.Errorf("blocked: %s", event.Entry.Text)
		}
	}
}

// await waits until an expression has a value, in a document that has not been reloaded.
func (b tab) await(expression, want string) {
	b.t.Helper()
	var got string
	var err error
	for deadline := time.Now().Add(pageTimeout); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if got, err = b.evaluate(expression); got == want {
			mark, err := b.evaluate("window.neverReloaded")
			require.NoError(b.t, err)
			require.Equal(b.t, "true", mark, "the page was reloaded")
			return
		}
	}
	require.NoError(b.t, err, expression)
	require.Equal(b.t, want, got, expression)
}

func (b tab) awaitText(selector, want string) {
	b.t.Helper()
	b.await(fmt.Sprintf("document.querySelector(%q)?.textContent.trim()", selector), want)
}

// awaitWithin waits for an element to have some text, among whatever else.
func (b tab) awaitWithin(selector, want string) {
	b.t.Helper()
	b.await(fmt.Sprintf("(text => text?.includes(%q) ? %[1]q : text)(document.querySelector(%q)?.textContent)", want, selector), want)
}

func (b tab) awaitCard(id, lane string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`document.getElementById("card-%s")?.closest(".column").dataset.column`, id), lane)
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.run(chromedp.Click(chromedp.CSS(selector)))
}

func (b tab) write(selector, text string) {
	b.t.Helper()
	b.run(chromedp.SendKeys(chromedp.CSS(selector), text))
}

func (b tab) drag(id, lane string) {
	b.t.Helper()
	b.run(chromedp.DragAndDrop(chromedp.CSS("#card-"+id), chromedp.CSS("#lane-of-"+lane)))
}

func (b tab) valueOf(expression string) string {
	b.t.Helper()
	value, err := b.evaluate(expression)
	require.NoError(b.t, err)
	return value
}

func (b tab) emulate(width, height int64, scheme string) {
	b.t.Helper()
	media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
	b.run(chromedp.EmulateViewport(width, height), chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := cdp.Call(ctx, target, emulation.SetEmulatedMedia, media)
		return err
	}))
}
