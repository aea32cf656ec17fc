package split

import (
	"path"
	"slices"
	"strings"
)

// Programs by what they do, with spaces between them.
const (
	// wrappers run the rest of their command line.
	wrappers = "env time timeout nice exec command sudo xvfb-run npx bunx pnpx uvx c8 nyc cross-env dotenv stdbuf"
	// subcommandWrappers do so after `run` or `exec`.
	subcommandWrappers = "uv poetry pipenv pdm hatch rye conda bundle coverage"
	interpreters       = "sh bash dash zsh ksh . source python pypy node tsx ts-node deno ruby perl php lua pwsh tclsh rscript"
	runners            = "pytest py.test unittest doctest nose2 tox nox jest vitest mocha _mocha ava tap tape uvu borp jasmine karma playwright " +
		"bats prove rspec phpunit gotestsum ginkgo ctest mvn gradle mix dotnet"
	packageManagers = "npm pnpm yarn bun"
	// readers run nothing of the project's.
	readers = "grep egrep fgrep rg test [ [[ wc ls cat head tail tee true : false echo printf jq find cd set export sleep stat sort uniq tr cut exit"
	linters = "gofmt gofumpt golangci-lint staticcheck eslint prettier biome tsc ruff flake8 black mypy pylint pyright shellcheck"
	// settingFlags name a file that a runner loads before the tests.
	settingFlags = "-c --config --config-file -r --require --import --loader --file --setupFiles --setupFilesAfterEnv --globalSetup --rcfile"
)

// programName makes one name of python, python3 and python3.12.
func programName(word string) string {
	name := strings.ToLower(path.Base(word))
	if plain := strings.TrimRight(name, "0123456789.-"); isAmong(plain, "python pypy pytest lua") {
		return plain
	}
	return name
}

// unwrapped returns the command that some words come down to, less what only starts it, as `timeout 60 npx` and `python -m` do.
func unwrapped(words []string) []string {
	for len(words) > 0 {
		switch program := programName(words[0]); {
		case strings.Contains(words[0], "="), strings.HasPrefix(words[0], "-"), strings.Trim(words[0], "0123456789smh") == "" && words[0] != "sh":
			words = words[1:]
		case isAmong(program, wrappers):
			words = words[1:]
		case len(words) > 2 && ((isAmong(program, subcommandWrappers) && words[1] == "run") || words[1] == "exec"):
			words = words[2:]
		case program == "python" && len(moduleOf(words)) > 0:
			module := moduleOf(words)
			if !isAmong(module[0], runners+" "+linters+" coverage pip") {
				return slices.Concat([]string{"python", strings.ReplaceAll(module[0], ".", "/") + ".py"}, module[1:])
			}
			words = module
		default:
			return words
		}
	}
	return words
}

// moduleOf returns the words after -m in a call of Python, unless a script comes before that.
func moduleOf(words []string) []string {
	for i := 1; i < len(words); i++ {
		if words[i] == "-m" {
			return words[i+1:]
		}
		if !strings.HasPrefix(words[i], "-") && !isAmong(words[i-1], "-W -X") {
			break
		}
	}
	return nil
}

// isInstalling reports whether a command puts the project itself on the machine. What a package manager fetches into the tree does not count.
func isInstalling(program string, args []string) bool {
	if isAmong(program, packageManagers) {
		return slices.Contains(args, "link") || slices.Contains(args, "-g") || slices.Contains(args, "--global")
	}
	hasVerb := slices.Contains(args, "install") || slices.Contains(args, "develop")
	return hasVerb && (strings.HasPrefix(program, "pip") || isAmong(program, "uv python poetry maturin go cargo make mvn gem"))
}

func isRunner(program string, args []string) bool {
	subcommand := ""
	if operands := operandsOf(args); len(operands) > 0 {
		subcommand = operands[0]
	}
	hasOwn := isAmong(program, "go cargo deno bun swift dart flutter zig") && isAmong(subcommand, "test t nextest")
	return isAmong(program, runners) || hasOwn || (isAmong(program, "node tsx") && slices.Contains(args, "--test"))
}

func isLinting(program string, args []string) bool {
	isSubcommand := len(args) > 0 && isAmong(program+"/"+args[0], "go/vet go/fmt go/build cargo/clippy cargo/fmt cargo/check")
	return isSubcommand || isAmong(program, linters)
}

func operandsOf(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "" || strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "+") })
}
