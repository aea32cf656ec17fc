package handlers_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type describedOperation struct {
	OperationID string
	Parameters  []struct{ Name, In string }
}

// described returns the operations of the OpenAPI document, by "METHOD /path".
func described(t *testing.T) map[string]describedOperation {
	t.Helper()
	var document struct {
		Paths map[string]map[string]describedOperation
	}
	require.NoError(t, json.Unmarshal([]byte(newHub(t).anonymous().do("GET", "/api/openapi.json", "").body), &document))
	operations := map[string]describedOperation{}
	for path, methods := range document.Paths {
		for method, operation := range methods {
			operations[strings.ToUpper(method)+" "+path] = operation
		}
	}
	return operations
}

func TestEveryOperationThatIsDeclaredIsServedWithTheParametersOfItsPath(t *testing.T) {
	t.Parallel()
	var declared, served []string
	sources, err := filepath.Glob("ops/*.go")
	require.NoError(t, err)
	for _, name := range sources {
		source, err := os.ReadFile(name)
		require.NoError(t, err)
		for _, match := range regexp.MustCompile(`\bID: "(.*?)"`).FindAllSubmatch(source, -1) {
			declared = append(declared, string(match[1]))
		}
	}

	for route, operation := range described(t) {
		served = append(served, operation.OperationID)
		var taken []string
		for _, parameter := range operation.Parameters {
			if parameter.In == "path" {
				taken = append(taken, "{"+parameter.Name+"}")
			}
		}
		assert.Equal(t, regexp.MustCompile(`\{\w+\}`).FindAllString(route, -1), taken, route)
	}
	assert.ElementsMatch(t, declared, served)
}

// Our own client shares its declarations with the Hub, so it would not notice a route that moved. Other programs would.
func TestNoReleasedRouteHasMoved(t *testing.T) {
	t.Parallel()
	released, err := os.ReadFile("testdata/released_routes.txt")
	require.NoError(t, err)
	operations := described(t)

	for line := range strings.Lines(string(released)) {
		id, route, _ := strings.Cut(strings.TrimSpace(line), " ")
		assert.Equal(t, id, operations[route].OperationID, route)
	}
}
