package split

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/sinaris/sinaris/cmd/internal/shell"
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

// deepest bounds scripts that call scripts.
const deepest = 12

// reach is what a check executes on one side of a change, as far as its text tells.
type reach struct {
	tree *side
	// executes has the files, and programs the names of all commands.
	executes, programs map[string]bool
	// phonies are the paths of targets that make no file and are not declared so. With a file there, make would do nothing.
	phonies []string
	// named is what its commands ask for by name, whether or not this side has it.
	named []name
	// runsCode says that some command does more than read files, and lints that one is a linter.
	runsCode, lints bool
	// runsOthers says that some command is neither a runner nor a way to one.
	runsOthers                           bool
	hidesOutput, runsGoTest, setsGoFlags bool
	isFollowed                           map[string]bool
}

// name is a word by which a command asks for a file, a test, a target or a script.
type name struct {
	word, dir string
	// root is the position, among the check's own commands, of the one that led here.
	root int
	// target is set for one of make's or of package.json's, and says whether this side has it.
	target *bool
}

// place is where a command was found.
type place struct {
	dir    string
	output shell.Output
	root   int
	depth  int
	// script is set inside one. What a script calls is under test, unless it looks like a test too.
	script string
	// isSourced says that the script takes the file in, which can then decide how it ends.
	isSourced bool
}

func reachOf(tree *side, check, dir string) *reach {
	r := &reach{tree: tree, executes: map[string]bool{}, programs: map[string]bool{}, isFollowed: map[string]bool{}}
	r.setsGoFlags = strings.Contains(check, "GOFLAGS")
	commands := shell.Commands(check)
	r.runsCode = len(commands) == 0
	for i, command := range commands {
		r.follow(command, place{dir: dir, root: i})
	}
	return r
}

func (r *reach) onlyReads() bool {
	return !r.runsCode
}

func (r *reach) followScript(text string, at place) {
	if at.depth++; at.depth > deepest {
		return
	}
	r.setsGoFlags = r.setsGoFlags || strings.Contains(text, "GOFLAGS") || strings.Contains(text, "env -i")
	for _, command := range shell.Commands(text) {
		r.follow(command, at)
	}
}

func (r *reach) follow(command shell.Command, at place) {
	at.dir, at.output = path.Join(at.dir, command.Dir), max(at.output, command.Output)
	words := unwrapped(command.Words)
	if len(words) == 0 {
		return
	}
	program, args := programName(words[0]), words[1:]
	r.programs[path.Base(words[0])] = true
	if isLinter := isLinting(program, args); isLinter || isAmong(program, readers) {
		if r.lints, r.runsOthers = r.lints || isLinter, true; at.depth == 0 {
			r.nameAll(args, at)
		}
		return
	}
	switch inner := shell.ScriptArgument(words); {
	case inner > 0:
		r.followScript(words[inner], at)
	case program == "make" || program == "gmake":
		r.followMake(args, at)
	case isAmong(program, packageManagers) && !isRunner(program, args):
		r.followPackageManager(program, args, at)
	case isRunner(program, args):
		r.followRunner(program, args, at)
	case isAmong(program, interpreters):
		at.isSourced = program == "." || program == "source"
		r.followInterpreter(args, at)
	default:
		r.followUnknown(words, at)
	}
}

// followUnknown is for a file of the project's, or a program that may start another, as `docker run IMAGE make test` does.
func (r *reach) followUnknown(words []string, at place) {
	r.runsCode, r.runsOthers = true, true
	if strings.Contains(words[0], "/") {
		r.followProgram(words[0], words[1:], at)
		return
	}
	r.followTaskRunner(programName(words[0]), at)
	r.followArguments(words[1:], at)
	if inner := slices.IndexFunc(words, func(word string) bool { return isAmong(word, "make npm pnpm yarn sh bash") }); inner > 0 {
		r.setsGoFlags = true // It may not pass variables on.
		r.follow(shell.Command{Words: words[inner:], Dir: "."}, at)
	}
}

// followMentions is for a file that is executed and is no shell script. Of what it names, it takes what is named as checks are to be run.
func (r *reach) followMentions(file string, at place) {
	isBreak := func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("_-./", c)
	}
	at.script = file
	for _, word := range strings.FieldsFunc(r.tree.text(file), isBreak) {
		if word == "make" {
			r.executeEach("{GNUm,M,m}akefile", at)
		} else if isCode(word) && isNamedAsCheck(word) && (isAmong(extensionOf(word), shellCode) || extensionOf(word) == extensionOf(file)) {
			r.executeEach(word, at)
		}
	}
}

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
		case program == "python" && slices.Contains(words, "-m") && slices.Index(words, "-m") < len(words)-1:
			module := words[slices.Index(words, "-m")+1:]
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

func isRunner(program string, args []string) bool {
	subcommand := ""
	if operands := operandsOf(args); len(operands) > 0 {
		subcommand = operands[0]
	}
	hasOwn := isAmong(program, "go cargo deno bun swift dart flutter zig") && isAmong(subcommand, "test t nextest")
	return isAmong(program, runners) || hasOwn || (isAmong(program, "node tsx") && slices.Contains(args, "--test"))
}

func isLinting(program string, args []string) bool {
	isSubcommand := len(args) > 0 && isAmong(program+"/"+args[0], "go/vet go/fmt cargo/clippy cargo/fmt")
	return isSubcommand || isAmong(program, linters)
}

func operandsOf(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "" || strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "+") })
}

func (r *reach) nameAll(args []string, at place) {
	for _, arg := range args {
		if flag, value, hasValue := strings.Cut(arg, "="); hasValue && isAmong(flag, "-run --run --filter --test --grep --test-name-pattern") {
			arg = value
		}
		if !strings.HasPrefix(arg, "-") && arg != "" {
			r.named = append(r.named, name{word: arg, dir: at.dir, root: at.root})
		}
	}
}

func (r *reach) followRunner(program string, args []string, at place) {
	r.runsCode, r.hidesOutput = true, r.hidesOutput || at.output != shell.Shown
	r.runsGoTest = r.runsGoTest || program == "go"
	r.nameAll(args, at)
	r.followSettingFlags(args, at)
	for _, operand := range operandsOf(args) {
		file, _, _ := strings.Cut(operand, "::")
		for _, found := range r.find(file, at) {
			// A source file may be named too, for its coverage or its doctests.
			if (program == "doctest" && !isCode(found)) || (isCode(found) && program != "doctest" && looksLikeTests(r.tree.text(found))) {
				r.executes[found] = true
			}
		}
	}
	if program == "vitest" {
		r.executeEach("vite.config.*", at)
	}
	r.followSetupFiles(at)
}

func looksLikeTests(text string) bool {
	return slices.ContainsFunc([]string{"\ndef test", "TestCase)", "\ndescribe(", "\ntest(", "\nit(", "@test "}, func(sign string) bool {
		return strings.Contains("\n"+text, sign)
	})
}

func (r *reach) followSettingFlags(args []string, at place) {
	for i, arg := range args {
		flag, value, hasValue := strings.Cut(arg, "=")
		if !hasValue && i+1 < len(args) {
			value = args[i+1]
		}
		if isAmong(flag, settingFlags) && grafterOfSettings(value) == nil {
			r.executeModule(value, at)
		} else if flag == "-p" {
			r.executeEach(strings.ReplaceAll(value, ".", "/")+".py", at)
		}
	}
}

// executeModule takes a path that may lack its extension, as Node's may.
func (r *reach) executeModule(word string, at place) {
	for _, ending := range []string{"", ".js", ".cjs", ".mjs", ".ts"} {
		r.executeEach(word+ending, at)
	}
}

func (r *reach) executeEach(word string, at place) {
	for _, file := range r.find(word, at) {
		r.executes[file] = true
	}
}

func (r *reach) followInterpreter(args []string, at place) {
	r.runsCode, r.runsOthers = true, true
	r.followSettingFlags(args, at)
	for i, arg := range args {
		isFlagsValue := i > 0 && isAmong(args[i-1], settingFlags+" -e -p -o -W -X -I")
		if !strings.HasPrefix(arg, "-") && arg != "run" && (!isFlagsValue || len(r.find(arg, at)) > 0 && args[i-1] == "-e") {
			r.followProgram(arg, args[i+1:], at)
			return
		}
	}
}

// followProgram is for a file of the project's that is run.
func (r *reach) followProgram(word string, args []string, at place) {
	r.named = append(r.named, name{word: word, dir: at.dir, root: at.root})
	files := r.find(word, at)
	if len(files) == 0 {
		files = slices.Concat(r.find(word+".js", at), r.find(strings.TrimSuffix(word, ".py")+"/__main__.py", at))
	}
	for _, file := range files {
		text := r.tree.text(file)
		isTest := KindByName(file) != Work || isNamedAsCheck(file) || (at.isSourced && r.isSourcedForChecking(file, at.script))
		isShell := isShellScript(file, text)
		if isUnderTest := at.output == shell.Tested || at.script != ""; isUnderTest && !isTest && (!isShell || !startsRunner(text)) {
			continue
		}
		r.executes[file], r.hidesOutput = true, r.hidesOutput || at.output != shell.Shown
		r.nameAll(args, at)
		if r.isFollowed[file] {
			continue
		}
		r.isFollowed[file] = true
		if inside := at; isShell {
			inside.script, inside.isSourced = file, false
			r.followScript(text, inside)
		} else {
			r.followMentions(file, at)
		}
	}
	r.followArguments(args, at)
}

// isSourcedForChecking tells a script's own settings from a library that it tests.
func (r *reach) isSourcedForChecking(file, script string) bool {
	return matchesAmong(file, ".env* env env.* common.* setup.*") || startsRunner(r.tree.text(script))
}

// followArguments takes a script that is named as checks are for one, whatever unknown program is given it.
func (r *reach) followArguments(args []string, at place) {
	for _, arg := range operandsOf(args) {
		for _, file := range r.find(arg, at) {
			if isAmong(extensionOf(file), shellCode) && isNamedAsCheck(file) && !r.isFollowed[file] {
				r.followProgram(arg, nil, at)
			}
		}
	}
}

func (r *reach) followTaskRunner(program string, at place) {
	files := map[string]string{"just": "{justfile,Justfile,.justfile}", "task": "{T,t}askfile.{yml,yaml}", "rake": "Rakefile", "mage": "magefile.go", "invoke": "tasks.py"}
	if glob, isKnown := files[program]; isKnown {
		for _, file := range r.find(glob, at) {
			r.executes[file] = true
			r.followMentions(file, at)
		}
	}
}

func isShellScript(file, text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	if interpreter, hasOne := strings.CutPrefix(first, "#!"); hasOne {
		return slices.ContainsFunc(strings.Fields(interpreter), func(word string) bool { return shell.IsShell(path.Base(word)) })
	}
	return isAmong(extensionOf(file), ".sh .bash") || (path.Ext(file) == "" && !strings.Contains(text, "\x00"))
}

func startsRunner(script string) bool {
	return slices.ContainsFunc(shell.Commands(script), func(command shell.Command) bool {
		words := unwrapped(command.Words)
		return len(words) > 0 && isRunner(programName(words[0]), words[1:])
	})
}

// find returns the files that a word stands for, and those that they are links to.
// A path that starts with what is not known, such as "$(dirname "$0")", is tried from the script's folder and from the top too.
func (r *reach) find(word string, at place) (files []string) {
	dirs := []string{at.dir}
	if unknown := strings.LastIndex(word, shell.Unknown+"/"); unknown >= 0 {
		word, dirs = word[unknown+len(shell.Unknown+"/"):], append(dirs, path.Dir(at.script), ".")
	} else if at.script != "" {
		dirs = append(dirs, path.Dir(at.script)) // It may have changed to its own folder.
	}
	if word == "" || path.IsAbs(word) || strings.Contains(word, shell.Unknown) {
		return nil
	}
	for _, dir := range dirs {
		files = append(files, r.tree.matching(path.Join(dir, word))...)
	}
	for _, file := range files {
		if r.tree.Entries[file].IsLink() {
			files = append(files, r.tree.matching(path.Join(path.Dir(file), r.tree.text(file)))...)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func (s *side) matching(glob string) (files []string) {
	if s.Has(glob) {
		return []string{glob}
	}
	if !strings.ContainsAny(glob, "*?[{") || !doublestar.ValidatePattern(glob) {
		return nil
	}
	for file := range s.Entries {
		if doublestar.MatchUnvalidated(glob, file) {
			files = append(files, file)
		}
	}
	return files
}
