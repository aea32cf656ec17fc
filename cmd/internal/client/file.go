package client

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"

	"github.com/sinaris/sinaris/handlers/ops"
	"github.com/sinaris/sinaris/handlers/wire"
)

// Download copies a file from the Hub. watch wraps it, given its size.
func (c Client) Download(ctx context.Context, op ops.Download, out io.Writer, watch func(io.Reader, int64) io.Reader) (size int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, wire.TransferTime)
	defer cancel()
	request, err := c.prepare(ctx, ops.Request{Spec: op.Spec}, nil, "")
	if err != nil {
		return 0, err
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return 0, c.unreachable(ctx, err)
	}
	defer response.Body.Close()
	if response.Header.Get("Content-Disposition") == "" {
		body, _ := io.ReadAll(response.Body) // What cannot be read is no envelope either.
		if err := c.decode(body, nil); err != nil {
			return 0, err
		}
		return 0, c.noHub()
	}
	size, err = io.Copy(out, watch(response.Body, response.ContentLength))
	if _, isLocal := errors.AsType[*fs.PathError](err); err != nil && !isLocal {
		err = c.unreachable(ctx, err)
	}
	return size, err
}

// Upload posts a body that is too large to hold in memory, and so is sent only once. size is -1 if it is not known.
func Upload[Q, Out any](ctx context.Context, c Client, op ops.Upload[Q, Out], query Q, body io.Reader, size int64) (data Out, err error) {
	ctx, cancel := context.WithTimeout(ctx, wire.TransferTime)
	defer cancel()
	outgoing, err := c.prepare(ctx, ops.Request{Spec: op.Spec, Query: query}, nil, "")
	if err != nil {
		return data, err
	}
	outgoing.Body, outgoing.GetBody, outgoing.ContentLength = io.NopCloser(body), nil, size
	// A Hub that refuses says so before the body is sent.
	outgoing.Header.Set("Expect", "100-continue")
	response, _, err := send(outgoing)
	if err != nil {
		return data, c.unreachable(ctx, err)
	}
	err = c.decode(response, &data)
	return data, err
}
