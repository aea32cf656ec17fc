package split

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sinaris/sinaris/cmd/internal/shell"
)

// longestExpansion bounds variables that are made of each other.
const longestExpansion = 64 << 10

var (
	makeAssignment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:export |override )?\s*([\w.-]+)\s*([:?+!]*)=\s*(.*)$`)
	})
	makeReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$[({]([\w.-]+)[)}]`) })
)

// makefile is as much of one as says what a target runs. Both branches of a conditional count.
type makefile struct {
	variables map[string]string
	rules     []*makeRule
}

type makeRule struct {
	targets, prerequisites, recipe []string
}

func (r *reach) followMake(args []string, at place) {
	r.runsCode = true
	names := []string{"GNUmakefile", "makefile", "Makefile"}
	var targets []string
	for i, arg := range args {
		switch before := args[max(i-1, 0)]; {
		case i > 0 && before == "-C":
			at.dir = path.Join(at.dir, arg)
		case i > 0 && before == "-f":
			names = []string{arg}
		case !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") && strings.Trim(arg, "0123456789") != "":
			targets = append(targets, arg)
		}
	}
	m := makefile{variables: map[string]string{"MAKE": "make", "CURDIR": ".", "PWD": "."}}
	at.script = ""
	if first := slices.IndexFunc(names, func(name string) bool { return r.tree.Has(path.Join(at.dir, name)) }); first >= 0 {
		r.readMakefile(&m, path.Join(at.dir, names[first]), at)
	}
	if len(targets) == 0 {
		targets = []string{m.defaultTarget()}
	}
	for _, target := range targets {
		r.named = append(r.named, name{word: target, dir: at.dir, root: at.root, target: new(len(m.rulesFor(target)) > 0)})
		r.followTarget(m, target, at)
	}
}

func (r *reach) readMakefile(m *makefile, file string, at place) {
	if at.depth++; at.depth > deepest {
		return
	}
	r.executes[file] = true
	text := strings.ReplaceAll(strings.ReplaceAll(r.tree.text(file), "\r\n", "\n"), "\\\n", " ")
	r.setsGoFlags = r.setsGoFlags || strings.Contains(text, "GOFLAGS")
	rule := new(makeRule)
	for line := range strings.SplitSeq(text, "\n") {
		if command, isRecipe := strings.CutPrefix(line, "\t"); isRecipe {
			rule.recipe = append(rule.recipe, command)
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(m.expanded(line))
		if found := makeAssignment().FindStringSubmatch(line); found != nil {
			m.assign(found[1], found[2], found[3])
		} else if len(words) > 1 && isAmong(words[0], "include -include sinclude") {
			for _, included := range r.findAll(words[1:], at) {
				r.readMakefile(m, included, at)
			}
		} else if targets, rest, isRule := strings.Cut(m.expanded(line), ":"); isRule {
			prerequisites, command, _ := strings.Cut(strings.TrimPrefix(rest, ":"), ";")
			rule = &makeRule{targets: strings.Fields(targets), prerequisites: strings.Fields(prerequisites), recipe: []string{command}}
			m.rules = append(m.rules, rule)
		}
	}
}

func (r *reach) findAll(words []string, at place) (files []string) {
	for _, word := range words {
		files = append(files, r.find(word, at)...)
	}
	return files
}

func (m *makefile) assign(name, operator, value string) {
	if operator == "+" {
		value = m.variables[name] + " " + value
	}
	m.variables[name] = strings.TrimSpace(value)
}

// expanded leaves what it does not know as $(NAME), which a shell reads as a command whose output is unknown.
func (m *makefile) expanded(text string) string {
	for range deepest {
		if !strings.Contains(text, "$") || len(text) > longestExpansion {
			break
		}
		text = makeReference().ReplaceAllStringFunc(text, func(reference string) string {
			if value, isKnown := m.variables[reference[2:len(reference)-1]]; isKnown {
				return value
			}
			return reference
		})
	}
	return text
}

func (m *makefile) defaultTarget() string {
	if goal := m.variables[".DEFAULT_GOAL"]; goal != "" {
		return goal
	}
	for _, rule := range m.rules {
		if len(rule.targets) > 0 && !strings.HasPrefix(rule.targets[0], ".") {
			return rule.targets[0]
		}
	}
	return "all"
}

func (m *makefile) rulesFor(target string) []*makeRule {
	isFor := func(pattern string) bool {
		before, after, isPattern := strings.Cut(pattern, "%")
		isMatch := isPattern && strings.HasPrefix(target, before) && strings.HasSuffix(target, after)
		return pattern == target || pattern == ".DEFAULT" || isMatch || strings.Contains(pattern, "$")
	}
	return slices.DeleteFunc(slices.Clone(m.rules), func(rule *makeRule) bool { return !slices.ContainsFunc(rule.targets, isFor) })
}

// canBeShadowed reports whether a target makes no file, and the Makefile does not say so.
func (m *makefile) canBeShadowed(target string) bool {
	makesFile := func(rule *makeRule) bool {
		recipe := strings.Join(rule.recipe, " ") + " "
		return strings.Contains(recipe, "$@") || strings.Contains(recipe, "-o "+target+" ")
	}
	isDeclared := func(rule *makeRule) bool { return slices.Contains(rule.prerequisites, target) }
	rules := m.rulesFor(target)
	return len(rules) > 0 && !slices.ContainsFunc(rules, makesFile) && !slices.ContainsFunc(m.rulesFor(".PHONY"), isDeclared)
}

func (r *reach) followTarget(m makefile, target string, at place) {
	key := at.dir + shell.Unknown + target
	if r.isFollowed[key] {
		return
	}
	r.isFollowed[key] = true
	rules := m.rulesFor(target)
	if m.canBeShadowed(target) {
		r.phonies = append(r.phonies, path.Join(at.dir, target))
	}
	for _, rule := range rules {
		for _, prerequisite := range rule.prerequisites {
			// What builds a file is no test, and what a phony target runs may be one.
			if !strings.ContainsAny(prerequisite, "./%") {
				r.followTarget(m, prerequisite, at)
			}
		}
		for _, command := range rule.recipe {
			r.followScript(strings.ReplaceAll(strings.TrimLeft(m.expanded(command), "@-+ \t"), "$$", "$"), at)
		}
	}
}
