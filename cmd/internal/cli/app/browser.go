package app

import (
	"io"
	"time"

	"github.com/pkg/browser"
)

// browserTimeout is how long to wait for a launcher, some of which return only when the browser closes.
const browserTimeout = 2 * time.Second

// OpenBrowser uses a link of its own, so the printed one still works. It is a convenience, and may fail in silence.
func OpenBrowser(newLink func() (string, error)) {
	link, err := newLink()
	if err != nil {
		return
	}
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
	opened := make(chan struct{})
	go func() {
		defer close(opened)
		_ = browser.OpenURL(link)
	}()
	select {
	case <-opened:
	case <-time.After(browserTimeout):
	}
}
