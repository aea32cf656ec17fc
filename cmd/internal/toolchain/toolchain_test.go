package toolchain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sinaris/sinaris/cmd/internal/toolchain"
)

func TestCommandsAreProposedFromWhatAProjectShows(t *testing.T) {
	t.Parallel()
	const node = `{"scripts": {"test": "vitest"}, "devDependencies": {"vitest": "3"}}`
	type files = map[string]string
	for name, c := range map[string]struct {
		files       files
		setup, test string
	}{
		"nothing":      {files{"README": ""}, "", ""},
		"Go":           {files{"go.mod": ""}, "go mod download", "go test ./..."},
		"Go, vendored": {files{"go.mod": "", "vendor/modules.txt": ""}, "", "go test ./..."},
		"npm":          {files{"package.json": "\ufeff" + node, "package-lock.json": ""}, "npm ci", "npm test"},
		"npm, no lock": {files{"package.json": `{"workspaces": ["packages/*"]}`}, "npm install --no-package-lock", ""},
		"npm, as new":  {files{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`}, "", ""},
		"pnpm":         {files{"package.json": node, "pnpm-lock.yaml": ""}, "pnpm install --frozen-lockfile", "pnpm test"},
		"yarn 1":       {files{"package.json": node, "yarn.lock": ""}, "yarn install --frozen-lockfile", "yarn test"},
		"yarn 4":       {files{"package.json": node, "yarn.lock": "__metadata:\n"}, "yarn install --immutable", "yarn test"},
		"Cargo":        {files{"Cargo.toml": "", "Cargo.lock": ""}, "cargo fetch --locked", "cargo test"},
		"uv":           {files{"pyproject.toml": `dev = ["pytest"]`, "uv.lock": ""}, "uv sync --frozen", "uv run pytest"},
		"a Makefile":   {files{"Makefile": "install:\r\nsetup:\r\ntest: setup\r\n"}, "make setup", "make test"},
		"Go and npm":   {files{"go.mod": "", "package.json": node, "package-lock.json": ""}, "go mod download && npm ci", "go test ./... && npm test"},
		"Cursor's list": {
			files{"go.mod": "", ".cursor/worktrees.json": `{"setup-worktree": ["npm ci", "cp $ROOT_WORKTREE_PATH/.env .env || true"], /* ours */}`},
			`export ROOT_WORKTREE_PATH="$SINARIS_MAIN_CHECKOUT"; npm ci && sh -c 'cp $ROOT_WORKTREE_PATH/.env .env || true'`, "go test ./...",
		},
		"Cursor's script": {
			files{".cursor/worktrees.json": `{"setup-worktree": ["no"], "setup-worktree-unix": "unix.sh"}`, ".cursor/unix.sh": "#!/usr/bin/env bash\nnpm ci"},
			"bash .cursor/unix.sh", "",
		},
		"Conductor's JSON": {
			files{"conductor.json": `{"scripts": {"setup": "./bin/setup"}}`, "bin/setup": "echo $CONDUCTOR_PORT"},
			`export CONDUCTOR_PORT="$SINARIS_PORT"; ./bin/setup`, "",
		},
		"Conductor's TOML": {files{".conductor/settings.toml": "[scripts]\nsetup = \"pnpm install\""}, "pnpm install", ""},
	} {
		project := toolchain.Files(func(name string) (string, bool) {
			text, isPresent := c.files[name]
			return text, isPresent
		})
		assert.Equal(t, []string{c.setup, c.test}, []string{project.SetupCommand(), project.TestCommand()}, name)
	}
}
