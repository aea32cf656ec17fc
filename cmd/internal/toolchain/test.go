package toolchain

import (
	"slices"
	"strings"
)

// TestCommands returns every command that the root's manifests imply, the project's own first.
func (f Files) TestCommands() []string {
	commands := []string{}
	for _, sign := range []struct{ file, holding, command string }{
		{"Makefile", "\ntest:", "make test"}, {"justfile", "\ntest:", "just test"}, {"go.mod", "", "go test ./..."}, {"Cargo.toml", "", "cargo test"},
		{"pyproject.toml", "pytest", "pytest"}, {"requirements.txt", "pytest", "pytest"}, {"pytest.ini", "", "pytest"}, {"conftest.py", "", "pytest"},
		{"tox.ini", "", "tox"}, {"manage.py", "django", "python manage.py test"}, {"pom.xml", "", "mvn test"}, {"gradlew", "", "./gradlew test"},
		{"Gemfile", "rspec", "bundle exec rspec"}, {"Rakefile", "test", "bundle exec rake test"}, {"composer.json", "phpunit", "vendor/bin/phpunit"},
		{"mix.exs", "", "mix test"}, {"Package.swift", "", "swift test"}, {"pubspec.yaml", "", "dart test"}, {"CMakeLists.txt", "enable_testing", "ctest"},
	} {
		if f.holds(sign.file, sign.holding) && !slices.Contains(commands, sign.command) {
			commands = append(commands, sign.command)
		}
	}
	if command := f.nodeTest(); command != "" {
		commands = append(commands, command)
	}
	return commands
}

func (f Files) nodeTest() string {
	script := f.Node("package.json").Scripts["test"]
	if script == "" || strings.Contains(script, "no test specified") {
		return ""
	}
	if manager := f.nodeManager(); manager != "bun" {
		return manager + " test"
	}
	return "bun run test" // `bun test` would run bun's own runner.
}

// TestCommand returns one command that tests the whole project, or "". It names only tools that [Files.SetupCommand] prepares for.
func (f Files) TestCommand() string {
	var parts []string
	for _, command := range f.TestCommands() {
		switch {
		case command == "make test":
			return command
		case command == "pytest" && f.has("uv.lock"):
			parts = append(parts, "uv run pytest")
		case command == "go test ./..." || command == "cargo test" || command == f.nodeTest():
			parts = append(parts, command)
		}
	}
	return strings.Join(parts, " && ")
}
