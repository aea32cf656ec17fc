package index

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
)

// toolDetector tells a checkout's frameworks and test commands from its manifests. It runs none of them.
type toolDetector struct {
	read    func(file string) (string, Skip)
	present map[string]bool
}

// frameworkTable gives, for a manifest's name, the dependencies that are worth naming.
func frameworkTable() map[string]string {
	const python = "django flask fastapi starlette sqlalchemy pydantic celery pytest numpy pandas torch tensorflow"
	const java = "spring-boot quarkus micronaut ktor hibernate junit android"
	return map[string]string{
		"package.json": "react react-native next vue nuxt svelte @angular solid-js astro express fastify hono @nestjs electron vite webpack " +
			"tailwindcss prisma jest vitest mocha @playwright cypress",
		"go.mod":         "chi gin echo fiber grpc cobra templ gorm pgx bubbletea testify",
		"Cargo.toml":     "tokio axum actix-web rocket serde clap diesel sqlx bevy tauri",
		"pyproject.toml": python, "requirements.txt": python, "setup.py": python, "setup.cfg": python, "Pipfile": python,
		"pom.xml": java, "build.gradle": java, "build.gradle.kts": java,
		"Gemfile": "rails sinatra rspec sidekiq", "composer.json": "laravel symfony phpunit", "mix.exs": "phoenix ecto", "pubspec.yaml": "flutter",
	}
}

func (t toolDetector) frameworks() []string {
	found, table := []string{}, frameworkTable()
	for file := range t.present {
		known := strings.Fields(table[path.Base(file)])
		if len(known) == 0 {
			continue
		}
		for _, name := range t.dependencies(file) {
			if slices.Contains(known, name) {
				found = append(found, strings.TrimPrefix(name, "@"))
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// nodeManifest is a package.json.
type nodeManifest struct {
	Scripts, Dependencies, DevDependencies map[string]string
}

// node returns what it can of a manifest that is not valid.
func (t toolDetector) node(file string) (manifest nodeManifest) {
	text, _ := t.read(file)
	_ = json.Unmarshal([]byte(text), &manifest)
	return manifest
}

// dependencies returns the words of a manifest among which those are.
func (t toolDetector) dependencies(file string) (names []string) {
	text, _ := t.read(file)
	if path.Base(file) == "package.json" {
		manifest := t.node(file)
		text = strings.Join(slices.AppendSeq(slices.Collect(maps.Keys(manifest.Dependencies)), maps.Keys(manifest.DevDependencies)), "\n")
	}
	for line := range strings.Lines(strings.ToLower(strings.ReplaceAll(text, "spring-boot-", "spring-boot "))) {
		if line, _, _ = strings.Cut(line, "#"); !strings.Contains(line, "// indirect") {
			names = append(names, strings.FieldsFunc(line, func(r rune) bool { return !isInIdentifier(r) && r != '-' && r != '@' })...)
		}
	}
	return names
}

// testCommands are those that the root's manifests imply, the project's own first.
func (t toolDetector) testCommands() []string {
	commands := []string{}
	for _, sign := range []struct{ file, holding, command string }{
		{"Makefile", "\ntest:", "make test"}, {"justfile", "\ntest:", "just test"}, {"go.mod", "", "go test ./..."}, {"Cargo.toml", "", "cargo test"},
		{"pyproject.toml", "pytest", "pytest"}, {"requirements.txt", "pytest", "pytest"}, {"pytest.ini", "", "pytest"}, {"conftest.py", "", "pytest"},
		{"tox.ini", "", "tox"}, {"manage.py", "django", "python manage.py test"}, {"pom.xml", "", "mvn test"}, {"gradlew", "", "./gradlew test"},
		{"Gemfile", "rspec", "bundle exec rspec"}, {"Rakefile", "test", "bundle exec rake test"}, {"composer.json", "phpunit", "vendor/bin/phpunit"},
		{"mix.exs", "", "mix test"}, {"Package.swift", "", "swift test"}, {"pubspec.yaml", "", "dart test"}, {"CMakeLists.txt", "enable_testing", "ctest"},
	} {
		if text, _ := t.read(sign.file); t.present[sign.file] && strings.Contains("\n"+text, sign.holding) && !slices.Contains(commands, sign.command) {
			commands = append(commands, sign.command)
		}
	}
	if script := t.node("package.json").Scripts["test"]; t.present["package.json"] && script != "" && !strings.Contains(script, "no test specified") {
		manager := cmp.Or(t.ifPresent("pnpm-lock.yaml", "pnpm"), t.ifPresent("yarn.lock", "yarn"), t.ifPresent("bun.lock", "bun run"), "npm")
		commands = append(commands, manager+" test")
	}
	return commands
}

func (t toolDetector) ifPresent(file, then string) string {
	if t.present[file] {
		return then
	}
	return ""
}
