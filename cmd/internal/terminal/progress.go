package terminal

import (
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

const (
	barWidth    = 30
	redrawDelay = 100 * time.Millisecond
	// unknownSize makes a bar a spinner.
	unknownSize = -1
	dotsSpinner = 14
)

// Progress shows a long job's steps on one line of a terminal. On any other stream it shows nothing.
type Progress struct {
	out   io.Writer
	mutex sync.Mutex
	bar   *progressbar.ProgressBar
}

// NewProgress returns a progress line for out.
func NewProgress(out io.Writer) *Progress {
	if !Is(out) {
		out = io.Discard
	}
	return &Progress{out: out}
}

// Reading returns a wrapper for a reader of known size, which fills a bar as it is read. Then a spinner says what comes next.
func (p *Progress) Reading(step, next string) func(io.Reader, int64) io.Reader {
	return func(input io.Reader, size int64) io.Reader {
		return io.TeeReader(input, &tally{bar: p.begin(step, max(size, 1)), left: size, then: func() { p.begin(next, unknownSize) }})
	}
}

// Counting returns what begins a step of a known size, which returns what fills its bar.
func (p *Progress) Counting(step string) func(total int64) (advance func(int)) {
	return func(total int64) func(int) {
		bar := p.begin(step, max(total, 1))
		return func(done int) { _ = bar.Add(done) }
	}
}

func (p *Progress) begin(step string, size int64) *progressbar.ProgressBar {
	p.Clear()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.bar = progressbar.NewOptions64(size,
		progressbar.OptionSetWriter(p.out),
		progressbar.OptionSetDescription(step),
		progressbar.OptionSetWidth(barWidth),
		progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionThrottle(redrawDelay),
		progressbar.OptionSpinnerType(dotsSpinner),
		progressbar.OptionSetSpinnerChangeInterval(redrawDelay),
		progressbar.OptionClearOnFinish(),
	)
	return p.bar
}

// Clear ends the present step, and empties the line.
func (p *Progress) Clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.bar != nil {
		_ = p.bar.Finish()
		_, _ = io.WriteString(p.out, "\r\x1b[2K")
		p.bar = nil
	}
}

// tally feeds a bar, and never fails the read that it watches, even if the input outgrows its size.
type tally struct {
	bar  *progressbar.ProgressBar
	left int64
	then func()
}

func (t *tally) Write(read []byte) (int, error) {
	_ = t.bar.Add(len(read))
	t.left -= int64(len(read))
	if t.left == 0 {
		t.then()
	}
	return len(read), nil
}
