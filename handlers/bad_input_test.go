package handlers_test

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/transfer"
	"github.com/sinaris/sinaris/handlers"
)

// schema is as much of one in the OpenAPI document as it takes to write a value.
type schema struct {
	Ref        string `json:"$ref"`
	Type       any
	Format     string
	Enum       []json.RawMessage
	Required   []string
	Properties map[string]schema
	Items      *schema
}

type openAPI struct {
	Components struct{ Schemas map[string]schema }
	Paths      map[string]map[string]documented
}

type documented struct {
	OperationID string
	Parameters  []struct{ Name, In string }
	RequestBody struct {
		Content map[string]struct{ Schema schema }
	}
}

func (d openAPI) resolve(s schema) (schema, string) {
	if s.Ref != "" {
		s = d.Components.Schemas[strings.TrimPrefix(s.Ref, "#/components/schemas/")]
	}
	return s, strings.Trim(strings.ReplaceAll(fmt.Sprint(s.Type), "null", ""), "[ ]")
}

// sound returns JSON that fits a schema, so that what is wrong beside it gets past validation to the service.
func (d openAPI) sound(s schema) string {
	switch s, kind := d.resolve(s); {
	case len(s.Enum) > 0:
		return string(s.Enum[0])
	case kind == "object":
		return d.object(s, "", "")
	case kind == "array":
		return "[" + d.sound(*s.Items) + "]"
	case s.Format == "date-time":
		return `"2026-01-02T03:04:05Z"`
	case s.Format == "uuid":
		return `"` + domain.NewID().String() + `"`
	default:
		return cmp.Or(map[string]string{"string": `"main"`, "boolean": "true"}[kind], "1")
	}
}

// object has the required fields, and one more with a value of its own.
func (d openAPI) object(s schema, field, value string) string {
	var members []string
	for _, name := range slices.DeleteFunc(slices.Clone(s.Required), func(name string) bool { return name == field }) {
		members = append(members, fmt.Sprintf("%q:%s", name, d.sound(s.Properties[name])))
	}
	if field != "" {
		members = append(members, fmt.Sprintf("%q:%s", field, value))
	}
	return "{" + strings.Join(members, ",") + "}"
}

// spoilt returns a value for each bad thing that can stand in each place of a schema.
func (d openAPI) spoilt(s schema) []string {
	texts := []string{`"a\u0000"`, "\"\xff\"", `""`, `"` + rand.Text() + strings.Repeat("é", 5_000) + `"`}
	switch s, kind := d.resolve(s); kind {
	case "object":
		values := []string{"null", `{"a\u0000": "\u0000"}`}
		for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
			for _, value := range d.spoilt(s.Properties[name]) {
				values = append(values, d.object(s, name, value))
			}
		}
		return values
	case "array":
		return append(domain.Map(d.spoilt(*s.Items), func(value string) string { return "[" + value + "]" }), "[]", "[null]")
	case "integer", "number":
		return []string{"-1", "2147483647", "9223372036854775807", "1e308"}
	case "boolean":
		return []string{"true"}
	case "string":
		return append(texts, `"9999-12-31T23:59:59-10:00"`)
	default:
		return append(texts, "1e999999", strings.Repeat("[", 9_000)+strings.Repeat("]", 9_000))
	}
}

// addresses gives an id that exists for each collection.
var addresses = map[string]string{
	"tasks": "T-5", "why": "T-3", "sessions": "builder", "decisions": "D-1", "phases": "PH-1", "proposals": "P-1", "milestones": "M-1", "journeys": "J-1",
	"runs": "R-2", "memories": "MEM-1", "pipeline-runs": "RUN-1", "channels": "design", "entries": "2", "participants": "builder",
}

func fill(path, workspace, bad string) string {
	parts := strings.Split(strings.ReplaceAll(path, "{workspaceId}", workspace), "/")
	for i, part := range parts {
		if strings.HasPrefix(part, "{") {
			parts[i] = cmp.Or(bad, addresses[parts[i-1]], "1")
		}
	}
	return strings.Join(parts, "/")
}

type badRequest struct{ address, body string }

func (d openAPI) badRequests(op documented, path, workspace string) (requests []badRequest) {
	body, hasBody := op.RequestBody.Content["application/json"]
	for _, bad := range []string{"%00", "%ff", "T-99999999999999999999", "T-9223372036854775807", "9223372036854775807"} {
		if strings.Count(path, "{") > strings.Count(path, "{workspaceId}") {
			requests = append(requests, badRequest{fill(path, workspace, bad), d.sound(body.Schema)})
		}
	}
	address := fill(path, workspace, "")
	for _, parameter := range op.Parameters {
		for _, bad := range []string{"\x00", "\xff", "-1", "2147483648", "9223372036854775807", "1e99", strings.Repeat("x", 5_000)} {
			if parameter.In == "query" {
				requests = append(requests, badRequest{address: address + "?" + url.Values{parameter.Name: {bad}}.Encode()})
			}
		}
	}
	bodies := []string{"", "[", strings.Repeat("[", 20_000)}
	if hasBody {
		bodies = append(bodies, d.spoilt(body.Schema)...)
	}
	return append(requests, domain.Map(bodies, func(body string) badRequest { return badRequest{address, body} })...)
}

func TestNoBadInputToAnyOperationGetsA500(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	fixture, err := os.Open("../domain/transfer/testdata/version-1.jsonl")
	require.NoError(t, err)
	defer fixture.Close()
	h.must(h.Transfers.Import(t.Context(), h.Person, transfer.ImportRequest{Lines: fixture}))
	var d openAPI
	require.NoError(t, json.Unmarshal([]byte(h.anonymous().do("GET", "/api/openapi.json", "").body), &d))
	owner, workspace, sent := h.owner(), h.Person.Workspace.ID.String(), 0
	h.close() // So that no request waits for news.

	for _, path := range slices.Sorted(maps.Keys(d.Paths)) {
		for method, op := range d.Paths[path] {
			for _, request := range d.badRequests(op, path, workspace) {
				reply := owner.do(strings.ToUpper(method), request.address, request.body)
				assert.Less(t, reply.status, http.StatusInternalServerError, "%s %.200s %.300s", op.OperationID, request.address, request.body)
				assert.NotEqual(t, http.StatusUnauthorized, reply.status, "the test has shut itself out")
				if sent++; op.OperationID == "workspace.archive" {
					h.must(h.Workspaces.Unarchive(t.Context(), h.Person))
				}
			}
		}
	}
	for _, header := range []string{"Sinaris-Session", "Idempotency-Key", "Sinaris-Version"} {
		for _, value := range []string{"\xff", "claude:\xff", strings.Repeat("x", 5000)} {
			assert.NotEqual(t, domain.Internal, owner.with(header, value).do("POST", h.api+"/tasks/claim", "").code(t), header)
		}
	}
	browser := h.browser(h.Person)
	for page := range strings.FieldsSeq("inbox plans board activity agents evaluator channels pipelines memory settings tasks/T-5") {
		assert.Equal(t, http.StatusOK, browser.do("GET", h.pages+"/"+page, "").status, "what was taken has broken the page %s", page)
	}
	t.Logf("%d requests", sent)
}

func TestASlowClientIsDroppedOnEveryRoute(t *testing.T) {
	t.Parallel()
	h := newHub(t, func(config *handlers.Config) { config.Patience = 300 * time.Millisecond })
	token := h.owner().header.Get("Authorization")
	// An import has longer, and archiving would shut the others out.
	operations := slices.DeleteFunc(h.operations(), func(op operation) bool {
		return strings.Contains(op.path, "/imports") || strings.HasSuffix(op.path, "/archive")
	})
	h.close()
	var connections []net.Conn
	for _, op := range append(operations, operation{"POST", "/workspaces/{workspaceId}/settings"}, operation{"POST", "/nowhere"}) {
		for _, authorization := range []string{token, "none"} {
			conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(h.url, "http://"))
			require.NoError(t, err)
			t.Cleanup(func() { _ = conn.Close() })
			fmt.Fprintf(
				conn,
				"%s %s HTTP/1.1\r\nHost: hub\r\nAuthorization: %s\r\nContent-Length: 100\r\n\r\n{",
				op.method,
				fill(op.path, h.Person.Workspace.ID.String(), ""),
				authorization,
			)
			connections = append(connections, conn)
		}
	}

	for _, conn := range connections {
		require.NoError(t, conn.SetReadDeadline(time.Now().Add(time.Minute)))
		answer, err := io.ReadAll(conn)
		require.NotErrorIs(t, err, os.ErrDeadlineExceeded)
		assert.NotRegexp(t, `^HTTP/1.1 5`, string(answer))
	}
}
