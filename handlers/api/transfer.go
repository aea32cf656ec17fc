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
	"github.com/sinaris/sinaris/handlers/ops"
	"github.com/sinaris/sinaris/handlers/wire"
)

func (a *api) serveTransfers() {
	a.serveDownload(ops.WorkspaceExport, a.Services.Transfers.Export)
	a.serveDownload(ops.TaskExport, a.Services.Transfers.ExportTasks)

	serve(a, ops.Endpoint[exportInput, transfer.ImportResult]{Spec: ops.WorkspaceImport.Spec, Handle: a.importExport})
}

// describeUpload adds the body of an import, which huma would read itself if it knew of it.
func describeUpload(document *huma.OpenAPI) {
	upload := ops.WorkspaceImport
	document.Paths[upload.Path()].Post.RequestBody = &huma.RequestBody{Required: true, Content: fileOf(upload.MediaType)}
}

func (a *api) importExport(ctx context.Context, actor domain.Actor, _ string, in exportInput) (transfer.ImportResult, error) {
	if in.size > domain.MaxExportBytes {
		return transfer.ImportResult{}, transfer.TooLarge()
	}
	return a.Services.Transfers.Import(ctx, actor, transfer.ImportRequest{Lines: in.lines, DryRun: in.DryRun})
}

// exportInput leaves its body unread, for the service to stream.
type exportInput struct {
	ops.ImportQuery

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

func (a *api) serveDownload(download ops.Download, method func(context.Context, domain.Actor) (transfer.File, error)) {
	describe := func() huma.Operation {
		op := a.describeOperation(download.Spec)
		op.Responses = map[string]*huma.Response{"200": {Description: http.StatusText(http.StatusOK), Content: fileOf(download.MediaType)}}
		return op
	}
	register(a, download.Spec, describe, func(ctx context.Context, _ *struct{}) (*huma.StreamResponse, error) {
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
