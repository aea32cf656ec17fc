package split

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/sinaris/sinaris/cmd/internal/shell"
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
	// runsOthers says that some command is neither a runner nor a way to one, and runsProgram that one is the project's own and no shell script.
	runsOthers, runsProgram, installs    bool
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
	// isProgram says that it is what the command runs, and isNested that the command is in a script and not in the check itself.
	isProgram, isNested bool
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

func (at place) name(word string) name {
	return name{word: word, dir: at.dir, root: at.root, isNested: at.depth > 0}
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
	r.installs = r.installs || isInstalling(program, args)
	startsOthers := program == "find" && (slices.Contains(args, "-exec") || slices.Contains(args, "-execdir"))
	if isLinter := isLinting(program, args); isLinter || (isAmong(program, readers) && !startsOthers) {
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

func (r *reach) nameAll(args []string, at place) {
	for _, arg := range args {
		if flag, value, hasValue := strings.Cut(arg, "="); hasValue && isAmong(flag, "-run --run --filter --test --grep --test-name-pattern") {
			arg = value
		}
		if !strings.HasPrefix(arg, "-") && arg != "" {
			r.named = append(r.named, at.name(arg))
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
