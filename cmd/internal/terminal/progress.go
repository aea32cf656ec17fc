package terminal

import (
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

const (
	barWidth    = 30
	redrawDelay = 50 * time.Millisecond
)

// Progress shows a long job's steps on one line of a terminal. On any other stream it shows nothing.
type Progress struct {
	out io.Writer
	bar *progressbar.ProgressBar
}

// NewProgress returns a progress line for out.
func NewProgress(out io.Writer) *Progress {
	if !Is(out) {
		out = io.Discard
	}
	return &Progress{out: out}
}

// Reading returns a wrapper for a reader of known size, which fills a bar as it is read and then says what comes next.
func (p *Progress) Reading(step, next string) func(io.Reader, int64) io.Reader {
	return func(input io.Reader, size int64) io.Reader {
		p.Clear()
		bar := progressbar.NewOptions64(max(size, 1),
			progressbar.OptionSetWriter(p.out),
			progressbar.OptionSetDescription(step),
			progressbar.OptionSetWidth(barWidth),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionThrottle(redrawDelay),
			progressbar.OptionUseANSICodes(true),
			progressbar.OptionClearOnFinish(),
			progressbar.OptionOnCompletion(func() { _, _ = io.WriteString(p.out, next) }),
		)
		p.bar = bar
		return io.TeeReader(input, tally{bar})
	}
}

// Clear empties the line.
func (p *Progress) Clear() {
	if p.bar != nil {
		_, _ = io.WriteString(p.out, "\r\x1b[2K")
	}
}

// tally feeds a bar, and never fails the read that it watches, even if the input outgrows its size.
type tally struct {
	bar *progressbar.ProgressBar
}

func (t tally) Write(read []byte) (int, error) {
	_ = t.bar.Add(len(read))
	return len(read), nil
}
