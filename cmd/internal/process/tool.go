package process

import (
	"bytes"
	"context"
	"errors"
	"io"
)

// Run runs a tool to its end. It kills the tool if ctx ends first.
func Run(ctx context.Context, c Command) error {
	return exitError(c.prepare(ctx).Run())
}

// Output is [Run], and returns what the tool printed, even if it failed.
func Output(ctx context.Context, c Command) ([]byte, error) {
	var output bytes.Buffer
	c.Stdout = &output
	err := Run(ctx, c)
	return output.Bytes(), err
}

// Stream is [Run], and hands read the output as it comes. If read returns before the output's end, the tool is killed, and that is no failure.
func Stream(ctx context.Context, c Command, read func(output io.Reader) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := c.prepare(ctx)
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	output := &endDetector{reader: pipe}
	if err := read(output); err != nil || !output.hasEnded {
		stop()
		_ = cmd.Wait() // It was killed.
		return err
	}
	return exitError(cmd.Wait())
}

// endDetector notes whether a reader has been read to its end.
type endDetector struct {
	reader   io.Reader
	hasEnded bool
}

func (d *endDetector) Read(p []byte) (int, error) {
	n, err := d.reader.Read(p)
	d.hasEnded = errors.Is(err, io.EOF)
	return n, err
}
