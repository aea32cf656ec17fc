package toolchain

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// SetupCommand returns what prepares a fresh checkout, or "". A set-up that the project has for another tool comes first.
// Each installer is told to leave the lock file as it is, since a change to it would count as a task's work.
func (f Files) SetupCommand() string {
	installs := []string{f.goInstall(), f.nodeInstall(), f.ifPresent("Cargo.lock", "cargo fetch --locked"), f.ifPresent("uv.lock", "uv sync --frozen")}
	installs = slices.DeleteFunc(installs, func(command string) bool { return command == "" })
	return cmp.Or(f.cursorSetup(), f.conductorSetup(), strings.Join(installs, " && "), f.makeSetup())
}

func (f Files) ifPresent(name, command string) string {
	if f.has(name) {
		return command
	}
	return ""
}

func (f Files) goInstall() string {
	if f.has("vendor/modules.txt") {
		return ""
	}
	return f.ifPresent("go.mod", "go mod download")
}

func (f Files) nodeInstall() string {
	manifest := f.Node("package.json")
	if len(manifest.Dependencies)+len(manifest.DevDependencies)+len(manifest.Workspaces) == 0 && !f.has("pnpm-workspace.yaml") {
		return ""
	}
	switch manager := f.nodeManager(); {
	case manager == "pnpm":
		return cmp.Or(f.ifPresent("pnpm-lock.yaml", "pnpm install --frozen-lockfile"), "pnpm install --no-lockfile")
	case manager == "yarn" && (f.has(".yarnrc.yml") || f.holds("yarn.lock", "\n__metadata:")):
		return "yarn install --immutable"
	case manager == "yarn":
		return cmp.Or(f.ifPresent("yarn.lock", "yarn install --frozen-lockfile"), "yarn install --no-lockfile")
	case manager == "bun":
		return "bun install --frozen-lockfile"
	case f.has("package-lock.json") || f.has("npm-shrinkwrap.json"):
		return "npm ci"
	}
	return "npm install --no-package-lock"
}

// makeSetup passes over the target install, which by custom installs the project itself on the machine.
func (f Files) makeSetup() string {
	for _, target := range []string{"setup", "bootstrap", "deps"} {
		if f.holds("Makefile", "\n"+target+":") {
			return "make " + target
		}
	}
	return ""
}

// cursorSetup reads .cursor/worktrees.json, in which a set-up is a list of commands, or the path of a script from that folder.
func (f Files) cursorSetup() string {
	var settings map[string]json.RawMessage
	f.decode(".cursor/worktrees.json", &settings)
	for _, key := range []string{"setup-worktree-unix", "setup-worktree"} {
		var script string
		var commands []string
		if json.Unmarshal(settings[key], &script) == nil && script != "" {
			commands = []string{f.runScript(path.Join(".cursor", script))}
		} else if json.Unmarshal(settings[key], &commands) != nil || len(commands) == 0 {
			continue
		}
		for i, command := range commands {
			if len(commands) > 1 && (strings.ContainsAny(command, ";|&#\n") || strings.HasPrefix(command, "cd ")) {
				commands[i] = "sh -c " + quoted(command) // Cursor runs each in a shell of its own.
			}
		}
		return f.withVariables(strings.Join(commands, " && "), `ROOT_WORKTREE_PATH="$SINARIS_MAIN_CHECKOUT"`)
	}
	return ""
}

// runScript names a script's interpreter, so that the script need not be executable.
func (f Files) runScript(name string) string {
	text, _ := f(name)
	interpreter := "sh"
	if first, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "#!") {
		interpreter = strings.TrimPrefix(strings.TrimSpace(first[len("#!"):]), "/usr/bin/env ")
	}
	if strings.ContainsAny(name, " '\"$`\\;&|<>()*?[#~") {
		name = quoted(name)
	}
	return interpreter + " " + name
}

func (f Files) conductorSetup() string {
	var settings struct{ Scripts struct{ Setup string } }
	f.decode("conductor.json", &settings)
	text, _ := f(".conductor/settings.toml")
	_ = toml.Unmarshal([]byte(text), &settings) // One that cannot be read proposes nothing.
	return f.withVariables(strings.TrimSpace(settings.Scripts.Setup), `CONDUCTOR_ROOT_PATH="$SINARIS_MAIN_CHECKOUT"`, `CONDUCTOR_WORKSPACE_PATH="$PWD"`,
		`CONDUCTOR_WORKSPACE_NAME="${PWD##*/}"`, `CONDUCTOR_PORT="$SINARIS_PORT"`)
}

// withVariables gives a command those of another tool's variables that it, or a file that it names, uses.
func (f Files) withVariables(command string, assignments ...string) string {
	texts := []string{command}
	for word := range strings.FieldsSeq(command) {
		if name := path.Clean(strings.Trim(word, `'";`)); filepath.IsLocal(name) {
			text, _ := f(name)
			texts = append(texts, text)
		}
	}
	used := slices.DeleteFunc(assignments, func(assignment string) bool {
		name, _, _ := strings.Cut(assignment, "=")
		return !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, name) })
	})
	if len(used) == 0 {
		return command
	}
	return "export " + strings.Join(used, " ") + "; " + command
}

func quoted(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
