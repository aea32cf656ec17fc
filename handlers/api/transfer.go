package api

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/transfer"
	"github.com/sinaris/sinaris/handlers/wire"
)

func (a *api) transferRoutes() {
	transfers := a.Services.Transfers
	a.download(operation("workspace.export", "GET /export", "Get the whole workspace, as JSON Lines"), "application/jsonl", transfers.Export)
	a.download(operation("task.export", "GET /export/tasks.csv", "Get the tasks, as CSV"), "text/csv", transfers.ExportTasks)

	importing := operation("workspace.import", "POST /imports/sinaris", "Fill an empty workspace from an export")
	route(a, importing, func(ctx context.Context, actor domain.Actor, in exportInput) (transfer.ImportResult, error) {
		if in.size > domain.MaxExportBytes {
			return transfer.ImportResult{}, transfer.TooLarge()
		}
		return transfers.Import(ctx, actor, transfer.ImportRequest{Lines: in.lines, DryRun: in.DryRun})
	})
	a.huma.OpenAPI().Paths[importing.Path].Post.RequestBody = &huma.RequestBody{Required: true, Content: fileOf("application/jsonl")}
}

// exportInput leaves its body unread, for the service to stream.
type exportInput struct {
	DryRun bool `query:"dry_run" doc:"Give the answer and store nothing."`

	lines io.Reader
	size  int64
}

func (in *exportInput) Resolve(ctx huma.Context) []error {
	r, _ := humachi.Unwrap(ctx)
	in.lines, in.size = r.Body, r.ContentLength
	_ = ctx.SetReadDeadline(time.Now().Add(wire.TransferTime)) // A writer that has no deadlines has no slow clients.
	return nil
}

func fileOf(mediaType string) map[string]*huma.MediaType {
	return map[string]*huma.MediaType{mediaType: {Schema: &huma.Schema{Type: huma.TypeString}}}
}

// download serves an operation whose answer is a file, and only whose refusal is an envelope.
func (a *api) download(op huma.Operation, mediaType string, method func(context.Context, domain.Actor) (transfer.File, error)) {
	op.Middlewares = huma.Middlewares{a.admit}
	op.Responses = map[string]*huma.Response{"200": {Description: http.StatusText(http.StatusOK), Content: fileOf(mediaType)}}
	huma.Register(a.huma, op, func(ctx context.Context, _ *struct{}) (*huma.StreamResponse, error) {
		call, _ := ctx.Value(callKey{}).(call)
		file, err := method(ctx, call.actor)
		if err != nil {
			return nil, wire.Fail(ctx, a.Log, err)
		}
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			_, w := humachi.Unwrap(ctx)
			wire.SendFile(w, file)
		}}, nil
	})
}
