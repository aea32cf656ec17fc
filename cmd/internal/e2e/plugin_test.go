package e2e_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/mcpclient"
	"github.com/sinaris/sinaris/cmd/internal/plugin"
	"github.com/sinaris/sinaris/domain"
	. "github.com/sinaris/sinaris/domain/domaintest"
)

type toolText struct{ Text string }

// The docker that it finds is a stand-in, which repeats its arguments and the provider's key.
func TestTheDockerPluginAddsASpecialistAPipelineAndToolsOnceItIsConsentedTo(t *testing.T) {
	p, model := startScriptedProject(t)
	require.NoError(t, os.CopyFS(filepath.Join(p.home, "source", "docker"), os.DirFS("../../../docs/plugins/docker")))
	require.NoError(t, p.sh(`mkdir "$HOME/bin"; printf '#!/bin/sh\necho "docker $* key=$OPENAI_API_KEY."\n' > "$HOME/bin/docker"; chmod +x "$HOME/bin/docker"
		sinaris agent register --alias builder; cd "$HOME/source"; `+newRepository+`; git add -A; git commit -qm plugin`))
	p.shell = p.with("PATH="+p.home+"/bin:"+bin+":"+os.Getenv("PATH"), "GOCACHE="+os.Getenv("GOCACHE"))
	fromURL := []string{"plugin", "install", "file://" + p.home + "/source", "--path", "docker"}

	for _, args := range [][]string{fromURL, {"plugin", "install", p.home + "/source/docker"}} {
		_, err := try[struct{}](p.shell, args...)
		assert.Contains(t, Refused(t, domain.ApprovalRequired, err).Message, "go run server.go")
	}
	_, err := try[struct{}](p.with("SINARIS_SESSION=builder"), append(fromURL, "--yes")...)
	Refused(t, domain.Forbidden, err)
	assert.Empty(t, run[domain.List[plugin.Plugin]](p.shell, "plugin", "list").Items)
	p.must(append(fromURL, "--yes")...)

	assert.Len(t, run[domain.List[mcpclient.Tool]](p.shell, "mcp", "tools").Items, 3)
	assert.Equal(t, "docker logs --tail 100 -- -f key=.\n", run[toolText](p.shell, "mcp", "call", "docker", "logs", `{"container": "-f"}`).Text)
	model.say("containers", calling(use("docker.containers")))
	model.say("security", calling(use("docker.containers")))
	p.runs("pipeline", "run", "container-review", "our images")
	assert.Contains(t, model.promptsOf("containers")[1], "docker ps --all")
	assert.Contains(t, model.promptsOf("security")[1], `you have no tool "docker.containers"`)

	p.must("plugin", "remove", "docker")
	_, err = try[struct{}](p.shell, "pipeline", "run", "container-review", "our images")
	Refused(t, domain.NotFound, err)
}

func TestAPluginThatIsWrongIsRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	const head = `{"name": "p", "version": "1", "description": "d"`
	require.NoError(t, s.sh(`echo Role > reviewer.md; printf '[[steps]]\nspecialist = "wizard"' > magic.toml`))
	for manifest, cause := range map[string]string{
		`{"name": "p"}`: "version", head + `, "hooks": []}`: "hooks", head + `, "specialists": ["../a.md"]}`: "pattern",
		head + `, "specialists": ["reviewer.md"]}`: "would replace", head + `, "specialists": ["none.md"]}`: "no such file",
		head + `, "pipelines": ["magic.toml"]}`: `magic.toml cannot be used: there is no specialist "wizard"`,
		head + `, "mcp_servers": {"s": {}}}`:    "either a command or a url", head: "plugin.json",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(s.dir, "plugin.json"), []byte("\ufeff"+manifest), 0o644))
		_, err := try[struct{}](s, "plugin", "install", ".")
		assert.Contains(t, Refused(t, domain.Invalid, err).Message, cause)
	}
	assert.Empty(t, s.output(`ls -A "$HOME/plugins"`))
}

func TestAnMCPServerThatDiesIsNamedWithItsLastWords(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	require.NoError(t, s.sh(`printf '[servers.broken]\ncommand = "sh"\nargs = ["-c", "echo out of luck >&2"]\n' > "$HOME/mcp.toml"`))
	_, err := try[struct{}](s, "mcp", "call", "broken", "anything")
	assert.Contains(t, Refused(t, domain.NotReady, err).Message, "out of luck")
}
