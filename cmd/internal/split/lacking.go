package split

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/shell"
)

// Lack is what a check asks for that only the result has. The base fails such a check because its test is not written yet.
type Lack struct {
	// Exists says that the check names a file, a test, a target or a script that is new, or that the base has no test at all.
	Exists bool
	// Names are the new tests' and files' own names.
	Names []string
	// Rest is the check less what is new. It is empty unless that still runs something.
	// What a script names cannot be taken out of it, so Stubs has an empty file for each of those.
	Rest  string
	Stubs map[string]repo.Entry
}

// Lack goes by the check and by the base's harness, so an edit cannot make an old test look new.
func (s Split) Lack(ctx context.Context) (lack Lack, err error) {
	newWords := map[int][]string{}
	lack.Stubs = map[string]repo.Entry{}
	editsScript := slices.ContainsFunc(s.Reverted(), func(file string) bool { return s.onBase.executes[file] })
	for _, n := range s.onBase.named {
		// What a script names excuses no edit to one.
		if n.isNested && editsScript {
			continue
		}
		names, file := s.newIn(ctx, n), path.Join(n.dir, n.word)
		switch lack.Names = append(lack.Names, names...); {
		case len(names) == 0:
		case n.isNested && s.result.Has(file):
			if lack.Stubs[file], err = s.repo.Store(ctx, "", s.result.Entries[file]); err != nil {
				return lack, err
			}
		default:
			newWords[n.root] = append(newWords[n.root], n.word)
		}
	}
	if lack.Exists = len(lack.Names) > 0 || s.baseHasNoTests(); len(lack.Names) > 0 {
		lack.Rest = s.without(newWords)
	}
	return lack, s.readErr()
}

func (s Split) baseHasNoTests() bool {
	for file := range s.base.Entries {
		if s.onBase.executes[file] || s.Tests[file] != Work || KindByName(file) != Work {
			return false
		}
	}
	return true
}

// newIn returns the parts of a name that only the result has.
func (s Split) newIn(ctx context.Context, n name) (names []string) {
	if n.target != nil {
		isInResult := slices.ContainsFunc(s.onResult.named, func(other name) bool {
			return other.word == n.word && other.dir == n.dir && other.target != nil && *other.target
		})
		if !*n.target && isInResult {
			names = append(names, n.word)
		}
		return names
	}
	file, selector, _ := strings.Cut(n.word, "::")
	if place := path.Join(n.dir, strings.TrimSuffix(file, "/...")); s.base.hasUnder(place) {
		file = ""
	} else if s.isNewTestPath(place) {
		return []string{strings.TrimSuffix(path.Base(place), path.Ext(place))}
	}
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }
	for _, word := range strings.FieldsFunc(file+" "+selector, isBreak) {
		if s.isNewTestName(ctx, word) {
			names = append(names, word)
		}
	}
	return names
}

// hasUnder reports whether a path or a glob stands for any file, or for a folder.
func (s *side) hasUnder(place string) bool {
	return place == "." || len(s.matching(place)) > 0 || len(s.matching(place+"/**")) > 0
}

func (s Split) isNewTestPath(place string) bool {
	files := slices.Concat(s.result.matching(place), s.result.matching(place+"/**"))
	return slices.ContainsFunc(files, func(file string) bool { return s.Tests[file] != Work })
}

// isNewTestName reports whether a changed test file defines a word, or is named by it, and the base has it nowhere.
func (s Split) isNewTestName(ctx context.Context, word string) bool {
	const shortest = 3
	if len(word) < shortest {
		return false
	}
	definition := regexp.MustCompile(`(?m)\b(?:def|func|fn|function|sub|class|mod|test|it|describe)\W{1,2}` + word +
		`|(?:^|;;|\bin )\s*["']?` + word + `["']?\s*[():|]`)
	for file, kind := range s.Tests {
		isNamedSo := !s.base.Has(file) && strings.TrimSuffix(path.Base(file), path.Ext(file)) == word
		if kind != Fixture && s.result.Has(file) && (isNamedSo || definition.MatchString(s.result.text(file))) {
			// The plan names a test before it is written.
			return !slices.ContainsFunc(s.base.FilesWith(ctx, word), func(other string) bool { return !isProse(other) }) && len(s.base.matching("**/"+word+".*")) == 0
		}
	}
	return false
}

// without takes some words out of the check's own commands. A command that has nothing else to test goes as a whole.
func (s Split) without(newWords map[int][]string) string {
	position, changesFolder := -1, false
	rest := shell.Without(s.check, func(command shell.Command) []bool {
		position++
		kept := make([]bool, len(command.Words))
		dropped, hasOthers := false, false
		for i, word := range command.Words {
			kept[i] = !slices.Contains(newWords[position], word)
			dropped = dropped || (!kept[i] && i > 0)
			hasOthers = hasOthers || (i > 0 && kept[i] && s.isOldTest(word, position))
		}
		if len(newWords[position]) > 0 && (!dropped || !hasOthers || s.runsNewProgram(position, newWords[position])) {
			changesFolder = changesFolder || command.Words[0] == "cd"
			return make([]bool, len(command.Words))
		}
		return kept
	})
	if changesFolder || reachOf(s.base, rest, ".").onlyReads() {
		return ""
	}
	return rest
}

func (s Split) runsNewProgram(root int, newWords []string) bool {
	isFirst := func(n name) bool { return n.root == root }
	first := s.onBase.named[slices.IndexFunc(s.onBase.named, isFirst)]
	return first.isProgram && slices.Contains(newWords, first.word)
}

// isOldTest reports whether a word of one of the check's commands names tests or a target that the base has.
func (s Split) isOldTest(word string, root int) bool {
	return slices.ContainsFunc(s.onBase.named, func(n name) bool {
		if n.word != word || n.root != root || n.isProgram {
			return false
		}
		file, _, _ := strings.Cut(word, "::")
		return (n.target != nil && *n.target) || s.base.hasUnder(path.Join(n.dir, strings.TrimSuffix(file, "/...")))
	})
}
