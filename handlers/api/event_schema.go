package api

import (
	"encoding/json"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"github.com/sinaris/sinaris/domain/dispatch"
)

// EventSchemaPath serves the JSON Schema of an AgentEvent, to anyone.
const EventSchemaPath = "/api/agent-event.schema.json"

func serveEventSchema(w http.ResponseWriter, _ *http.Request) {
	definitions := huma.NewMapRegistry("#/$defs/", huma.DefaultSchemaNamer)
	event := definitions.Schema(reflect.TypeFor[dispatch.AgentEvent](), true, "")
	// A later release may add fields.
	for _, definition := range definitions.Map() {
		definition.AdditionalProperties = nil
	}
	w.Header().Set("Content-Type", "application/schema+json")
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(struct { //nolint:errchkjson // The client has gone; there is no one to tell.
		Dialect     string        `json:"$schema"`
		Title       string        `json:"title"`
		Reference   string        `json:"$ref"`
		Definitions huma.Registry `json:"$defs"`
	}{"https://json-schema.org/draft/2020-12/schema", "AgentEvent", event.Ref, definitions})
}
