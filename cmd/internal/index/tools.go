package index

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/toolchain"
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

// dependencies returns the words of a manifest among which those are.
func (t toolDetector) dependencies(file string) (names []string) {
	text, _ := t.read(file)
	if path.Base(file) == "package.json" {
		manifest := t.files().Node(file)
		text = strings.Join(slices.AppendSeq(slices.Collect(maps.Keys(manifest.Dependencies)), maps.Keys(manifest.DevDependencies)), "\n")
	}
	for line := range strings.Lines(strings.ToLower(strings.ReplaceAll(text, "spring-boot-", "spring-boot "))) {
		if line, _, _ = strings.Cut(line, "#"); !strings.Contains(line, "// indirect") {
			names = append(names, strings.FieldsFunc(line, func(r rune) bool { return !isInIdentifier(r) && r != '-' && r != '@' })...)
		}
	}
	return names
}

// files are those that the index has near the root. One that it has skipped is there, and has no text.
func (t toolDetector) files() toolchain.Files {
	return func(file string) (string, bool) {
		text, _ := t.read(file)
		return text, t.present[file]
	}
}
