//go:build hosts

package e2e_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/mcpclient"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/domaintest"
)

// serveEverything starts the protocol's own server on a socket file, since it would listen on every address of a port.
// The loopback proxy before it wants a header.
func serveEverything(t *testing.T, s shell, program string) string {
	t.Helper()
	folder, err := os.MkdirTemp("", "socket-") // The test's own has its name in it, which is too long for a socket's path.
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	socket := filepath.Join(folder, "s")
	server := exec.CommandContext(t.Context(), program, "streamableHttp")
	server.Env, server.SysProcAttr = s.with("PORT="+socket).env, &syscall.SysProcAttr{Setpgid: true}
	server.Cancel = func() error { return syscall.Kill(-server.Process.Pid, syscall.SIGKILL) }
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	require.Eventually(t, func() bool { return exists(socket) }, time.Minute, 20*time.Millisecond)

	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "localhost"})
	proxy.Transport = &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "Bearer open-sesame", r.Header.Get("Authorization"))
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	return front.URL + "/mcp"
}

func TestRealHostOfToolsServerEverythingAnswersOverStdioAndHTTP(t *testing.T) {
	p, model := startScriptedProject(t)
	p.shell = p.with("WORD=open-sesame")
	program := filepath.Join(*hostPrograms, "mcp-server-everything")
	settings := fmt.Sprintf(`[servers.local]
		command = %q
		specialists = ["architect"]
		tools = ["get-sum"]
		[servers.remote]
		url = %q
		headers = { Authorization = "Bearer ${WORD}" }`, program, serveEverything(t, p.shell, program))
	require.NoError(t, os.WriteFile(filepath.Join(p.home, "mcp.toml"), []byte(settings), 0o600))

	tools := domain.Map(
		run[domain.List[mcpclient.Tool]](p.shell, "mcp", "tools").Items,
		func(tool mcpclient.Tool) string { return tool.Server + "." + tool.Name },
	)
	for _, server := range []string{"local", "remote"} {
		assert.Contains(t, tools, server+".echo")
		assert.Equal(t, "Echo: héllo", run[toolText](p.shell, "mcp", "call", server, "echo", `{"message": "héllo"}`).Text)
		assert.Contains(t, run[toolText](p.shell, "mcp", "call", server, "get-tiny-image").Text, "no text")
		_, err := try[struct{}](p.shell, "mcp", "call", server, "get-sum", `{"a": "one"}`)
		domaintest.Refused(t, domain.Invalid, err)
	}
	assert.NotContains(t, run[toolText](p.shell, "mcp", "call", "local", "get-env").Text, providerKey)

	model.say("architect", calling(`{"tool": "local.get-sum", "input": {"a": 19, "b": 23}}`, use("local.echo", "message", "x")))
	p.runs("plan", "add up")
	assert.Regexp(t, `(?s)is 42.*you have no tool "local.echo"`, model.promptsOf("architect")[1])
}
