package hubtest_test

import (
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/hubtest"
	"github.com/sinaris/sinaris/db/dbtest"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

func TestTheHubTakesItsOwnersTokensAndNoOther(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	address := hub.URL + "/api/workspaces/" + hub.WorkspaceID + "/tasks/" + hub.Task()

	for token, status := range map[string]int{hub.Tokens.Personal: http.StatusOK, hub.Tokens.Agent: http.StatusOK, "other": http.StatusUnauthorized} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, status, response.StatusCode)
	}
}
