// Package api is the JSON API. It joins each operation of package ops to a service method,
// and the OpenAPI document derives from their types.
package api

import (
	"log/slog"
	"net/url"
	"path"
	"reflect"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain/services"
	"github.com/sinaris/sinaris/handlers/gate"
	"github.com/sinaris/sinaris/handlers/wire"
)

const description = `Every answer is an envelope: {"ok": true, "data": …} or {"ok": false, "error": …}.
GET ` + wire.WorkspacePath + `/ws?after=SEQ is a websocket that sends one event a message, from that cursor.`

// Config is what the API needs.
type Config struct {
	Services services.Set
	Gate     *gate.Gate
	// URL is the address at which people reach the Hub.
	URL     *url.URL
	Version string
	Log     *slog.Logger
	// Patience is how long a body may take to arrive.
	Patience time.Duration
}

type api struct {
	Config
	router chi.Router
	// operations each add one operation to an API.
	operations []func(huma.API)
}

// Mount adds the API's routes to router.
func Mount(router chi.Router, config Config) {
	useOwnErrors()
	a := &api{Config: config, router: router}
	a.serveAll()
	a.serveDocument()
	router.Get(EventSchemaPath, serveEventSchema)
}

func (a *api) humaConfig() huma.Config {
	return huma.Config{
		OpenAPI: &huma.OpenAPI{
			OpenAPI:  "3.1.0",
			Info:     &huma.Info{Title: "Sinaris", Version: a.Version, Description: description},
			Security: []map[string][]string{{"token": {}}},
			Components: &huma.Components{
				Schemas:         huma.NewMapRegistry("#/components/schemas/", SchemaName),
				SecuritySchemes: map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}},
			},
		},
		OpenAPIPath:                  documentPath,
		Formats:                      huma.DefaultFormats,
		DefaultFormat:                "application/json",
		RejectUnknownQueryParameters: true,
	}
}

// SchemaName names a type's schema by its package too, since several packages have a Result.
// The packages below task all count as task, so that a type can move among them and keep its public name.
func SchemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Name() == "" {
		return huma.DefaultSchemaNamer(t, hint)
	}
	var name strings.Builder
	// A generic type's name holds the full names of its arguments.
	for qualified := range strings.FieldsFuncSeq(t.PkgPath()+"."+t.Name(), func(r rune) bool { return strings.ContainsRune("[],*", r) }) {
		dot := strings.LastIndexByte(qualified, '.')
		if dot <= 0 {
			continue
		}
		folder, own := path.Base(qualified[:dot]), qualified[dot+1:]
		if strings.Contains(qualified, "/domain/task/") {
			folder = "task"
		}
		owner := strings.ToUpper(folder[:1]) + folder[1:]
		if owner != "Wire" && owner != "Domain" && !strings.HasPrefix(own, owner) {
			name.WriteString(owner)
		}
		name.WriteString(own)
	}
	return name.String()
}
