package api

import (
	"context"
	"net/http"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/sinaris/sinaris/handlers/ops"
)

const documentPath = "/api/openapi"

// register routes an operation, and notes it for the OpenAPI document.
// huma fills in the operation that it is given, so describe returns a new one each time.
func register[In, Out any](a *api, spec ops.Spec, describe func() huma.Operation, handle func(context.Context, *In) (*Out, error)) {
	addTo := func(target huma.API) { huma.Register(target, describe(), handle) }
	a.operations = append(a.operations, addTo)
	a.route(spec.Method(), spec.Path(), addTo)
}

// serveDocument routes the OpenAPI document, in each of the forms that huma gives it.
func (a *api) serveDocument() {
	for _, form := range []string{".json", ".yaml", "-3.0.json", "-3.0.yaml"} {
		a.route(http.MethodGet, documentPath+form, func(whole huma.API) {
			for _, addTo := range a.operations {
				addTo(whole)
			}
			describeUpload(whole.OpenAPI())
		})
	}
}

// route has huma serve a path, from an API that is filled at the first request: deriving every schema would be most of a Hub's start.
// Each route has an API of its own, since schemas cannot be added to one while requests read it.
func (a *api) route(method, path string, fill func(huma.API)) {
	build := sync.OnceValue(func() http.Handler {
		adapter := &oneRoute{path: path}
		fill(huma.NewAPI(a.humaConfig(), adapter))
		return adapter
	})
	a.router.MethodFunc(method, path, func(w http.ResponseWriter, r *http.Request) { build().ServeHTTP(w, r) })
}

// oneRoute is a [huma.Adapter] that keeps the handler of one path, for the requests that chi has routed there.
type oneRoute struct {
	path      string
	operation *huma.Operation
	handle    func(huma.Context)
}

func (o *oneRoute) Handle(operation *huma.Operation, handle func(huma.Context)) {
	if operation.Path == o.path {
		o.operation, o.handle = operation, handle
	}
}

func (o *oneRoute) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	o.handle(humachi.NewContext(o.operation, r, w))
}
