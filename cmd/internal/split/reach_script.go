package split

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/sinaris/sinaris/cmd/internal/shell"
)

func (r *reach) followInterpreter(args []string, at place) {
	r.runsCode, r.runsOthers = true, true
	r.followSettingFlags(args, at)
	for i, arg := range args {
		isFlagsValue := i > 0 && (isAmong(args[i-1], settingFlags+" -e -p -W -X -I") || isShellOption(args[i-1]))
		if !strings.HasPrefix(arg, "-") && arg != "run" && (!isFlagsValue || len(r.find(arg, at)) > 0 && args[i-1] == "-e") {
			r.followProgram(arg, args[i+1:], at)
			return
		}
	}
}

// isShellOption reports whether the next word names an option of a shell, as after -o or -euo.
func isShellOption(flags string) bool {
	return strings.HasPrefix(flags, "-") && !strings.HasPrefix(flags, "--") && strings.HasSuffix(strings.ToLower(flags), "o")
}

// followProgram is for a file of the project's that is run.
func (r *reach) followProgram(word string, args []string, at place) {
	// A file that a script takes in if it is there is no test that is yet to be written.
	if program := at.name(word); !at.isSourced || !program.isNested {
		program.isProgram = true
		r.named = append(r.named, program)
	}
	files := r.find(word, at)
	if len(files) == 0 {
		files = slices.Concat(r.find(word+".js", at), r.find(strings.TrimSuffix(word, ".py")+"/__main__.py", at))
	}
	for _, file := range files {
		text := r.tree.text(file)
		isTest := KindByName(file) != Work || isNamedAsCheck(file) || (at.isSourced && r.isSourcedForChecking(file, at.script))
		isShell := isShellScript(file, text)
		r.runsProgram = r.runsProgram || !isShell
		if isUnderTest := at.output == shell.Tested || at.script != ""; isUnderTest && !isTest && (!isShell || !r.leadsToTests(file, at, deepestCall)) {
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
	files := map[string]string{
		"just": "{justfile,Justfile,.justfile}", "task": "{T,t}askfile.{yml,yaml}", "rake": "Rakefile", "mage": "magefile.go", "invoke": "tasks.py",
	}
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

// deepestCall is how many scripts may lie between one and the tests that it leads to.
const deepestCall = 3

// leadsToTests reports whether a shell script starts a runner or a test, itself or through others.
func (r *reach) leadsToTests(file string, at place, depth int) bool {
	text := r.tree.text(file)
	if !isShellScript(file, text) || depth == 0 {
		return false
	}
	at.script = file
	return startsRunner(text) || slices.ContainsFunc(shell.Commands(text), func(command shell.Command) bool {
		words := unwrapped(command.Words)
		if len(words) > 1 && isAmong(programName(words[0]), interpreters+" make "+packageManagers) {
			if words = operandsOf(words[1:]); len(words) > 0 && isAmong(words[0], "test check") {
				return true
			}
		}
		return len(words) > 0 && slices.ContainsFunc(r.find(words[0], at), func(called string) bool {
			return KindByName(called) == Test || r.leadsToTests(called, at, depth-1)
		})
	})
}

func startsRunner(script string) bool {
	return slices.ContainsFunc(shell.Commands(script), func(command shell.Command) bool {
		words := unwrapped(command.Words)
		return len(words) > 0 && isRunner(programName(words[0]), words[1:])
	})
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
		} else if IsCode(word) && isNamedAsCheck(word) && (isAmong(extensionOf(word), shellCode) || extensionOf(word) == extensionOf(file)) {
			r.executeEach(word, at)
		}
	}
}
