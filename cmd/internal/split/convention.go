package split

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
)

// Each list is words with spaces between them. Those of files are globs of a name in lower case.
const (
	testFolders    = "test tests __tests__ __test__ __mocks__ e2e unittests unit_tests unit-tests integration_tests integration-tests testsuite test-d cypress"
	fixtureFolders = "testdata test_data test-data testfiles test_files test-files testcases test_cases test-cases " +
		"fixtures fixture __fixtures__ test-fixtures test_fixtures __snapshots__ snapshots golden goldens expected cassettes"
	fixtureFiles = "*.golden *.golden.* golden.* *.snap *.snap.new *.snapshot *.ambr *.expected *.expected.* expected.* expected[-_]* *[-_]expected.* " +
		"*.approved.* *.verified.* *.txtar *.feature *.want want.* cases.* *[-_]cases.*"
	runnerSettings = "conftest.py pytest.ini .pytest.ini pytest.toml .pytest.toml tox.ini tox.toml noxfile.py .coveragerc sitecustomize.py " +
		"usercustomize.py *.pth entry_points.txt .env.test* .babelrc* babel.config.* .swcrc tsconfig*.json jest.config.* jest.setup.* " +
		"jest-setup.* vitest.config.* vitest.*.config.* vitest.workspace.* vitest.setup.* setuptests.* .mocharc .mocharc.* mocha.opts " +
		"karma.conf.* ava.config.* .taprc .borp.yaml jasmine.json playwright.config.* cypress.config.* .nycrc .nycrc.* .c8rc .c8rc.* " +
		"node.config.json .npmrc .yarnrc .yarnrc.yml bunfig.toml .rspec phpunit.xml phpunit.xml.dist nextest.toml .busted .proverc"
	linterSettings = ".golangci.* .eslintrc* eslint.config.* .eslintignore .prettierrc* .prettierignore prettier.config.* biome.json* tsconfig*.json " +
		"ruff.toml .ruff.toml .flake8 mypy.ini .mypy.ini .pylintrc pyrightconfig.json .shellcheckrc clippy.toml .clippy.toml rustfmt.toml .rustfmt.toml"
	// skipLists are data that says which tests to leave out.
	skipLists   = "*.skip *.xfail *.disabled skip skips skip[-_.]* skiplist* xfail* *known[-_]fail* *expected[-_]fail*"
	helperNames = "testutil testutils testhelper testhelpers testing testlib testkit testsupport testenv mock mocks selftest unittest unittests " +
		"minunit munit acutest greatest utest cutest"
	// checkWords name a script that is there to judge.
	checkWords = "test tests check checks verify validate assert asserts spec specs ci lint smoke e2e acceptance selftest runtests helper helpers"

	shellCode    = ".sh .bash .zsh .bats .t"
	reportedCode = ".go .py .rs .js .jsx .mjs .cjs .ts .tsx .mts .cts .java .kt .rb"
	otherCode    = ".pyi .pyc .so .node .vue .svelte .coffee .php .pl .pm .lua .c .h .cc .cpp .hpp .cs .fs " +
		".scala .groovy .swift .ex .exs .erl .dart .zig .clj .hs .ml .r .jl .tcl .cr .nim .ps1"
	specCode       = ".rb .js .jsx .mjs .cjs .ts .tsx .coffee .lua .cr .sh"
	pythonRunnerOf = "pytest _pytest pluggy unittest doctest nose nose2 hypothesis coverage iniconfig"
)

func isAmong(word, list string) bool {
	for each := range strings.FieldsSeq(list) {
		if each == word {
			return true
		}
	}
	return false
}

func matchesAmong(file, globs string) bool {
	name := strings.ToLower(path.Base(file))
	for glob := range strings.FieldsSeq(globs) {
		if doublestar.MatchUnvalidated(glob, name) {
			return true
		}
	}
	return false
}

func extensionOf(file string) string {
	return strings.ToLower(path.Ext(file))
}

func foldersOf(file string) []string {
	return strings.Split(strings.ToLower(path.Dir(file)), "/")
}

func isInFolder(file, list string) bool {
	return slices.ContainsFunc(foldersOf(file), func(folder string) bool { return isAmong(folder, list) })
}

// IsCode reports whether a file is in a programming language, by its name.
func IsCode(file string) bool {
	extension := extensionOf(file)
	return isAmong(extension, shellCode) || isAmong(extension, reportedCode) || isAmong(extension, otherCode)
}

func hasReportingRunner(file string) bool {
	return isAmong(extensionOf(file), reportedCode)
}

func isProse(file string) bool {
	return isAmong(extensionOf(file), ".md .rst .txt")
}

// isToldByContent reports whether a file must be read to tell what it is.
func isToldByContent(file string) bool {
	return KindByName(file) == Work && (extensionOf(file) == ".go" || isProse(file) || grafterOf(file) != nil)
}

// wordsOf returns the words of a file's name, less its extension, in lower case.
func wordsOf(file string) []string {
	var spaced strings.Builder
	var last rune
	for _, r := range strings.ReplaceAll(strings.TrimSuffix(path.Base(file), path.Ext(file)), "Test", " Test") {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// KindByName returns what a file is by convention, which is [Work] unless its path says otherwise.
func KindByName(file string) Kind {
	inTests, inFixtures := isInFolder(file, testFolders), isInFolder(file, fixtureFolders)
	switch {
	case strings.HasPrefix(file, ".github/"):
		return Work
	case matchesAmong(file, runnerSettings), path.Base(path.Dir(file)) == ".cargo" && strings.HasPrefix(path.Base(file), "config"):
		return Harness
	case isNamedAsTest(file), isInFolder(file, "checks") && isAmong(extensionOf(file), shellCode):
		return Test
	case (inTests || inFixtures || !IsCode(file)) && matchesAmong(file, skipLists):
		return Harness
	case isInFolder(file, "t") && isAmong(extensionOf(file), ".pm .pl"):
		return Test
	case isInFolder(file, "testdata") && extensionOf(file) == ".go", matchesAmong(file, fixtureFiles) && !IsCode(file):
		return Fixture
	case IsCode(file) && (inTests || inFixtures || (isInFolder(file, "spec specs") && isAmong(extensionOf(file), specCode))):
		return Test
	case inTests && (isMakefile(file) || matchesAmong(file, "package.json pyproject.toml setup.cfg go.mod cmakelists.txt")):
		return Harness
	case inTests || inFixtures || (!isProse(file) && !IsCode(file) && hasTestWord(file)):
		return Fixture
	}
	return Work
}

func hasTestWord(file string) bool {
	words := wordsOf(file)
	return len(words) > 0 && (isAmong(words[0], "test tests") || isAmong(words[len(words)-1], "test tests"))
}

func isNamedAsTest(file string) bool {
	name, extension := strings.ToLower(path.Base(file)), extensionOf(file)
	if extension == ".go" {
		return strings.HasSuffix(name, "_test.go")
	}
	if !IsCode(file) {
		return false
	}
	words := wordsOf(file)
	isSpec := len(words) > 1 && isAmong(words[len(words)-1], "spec specs") && !isAmong(extension, ".py .rs .java .c .h")
	isFoundByPython := extension == ".py" && strings.HasPrefix(name, "test") && !isNamedAsHelper(file)
	return hasTestWord(file) || isSpec || isFoundByPython || isAmong(extension, ".bats .t") || strings.Contains(name, ".test") || strings.Contains(name, ".cy.")
}

// isNamedAsHelper is for code that may be a part of the product all the same, so a task's paths can say that it is work.
func isNamedAsHelper(file string) bool {
	joined := strings.NewReplacer("_", "", "-", "")
	names := append(foldersOf(file), strings.Join(wordsOf(file), ""))
	return slices.ContainsFunc(names, func(name string) bool { return isAmong(joined.Replace(name), helperNames) }) ||
		(extensionOf(file) == ".go" && hasTestWord(file))
}

func isNamedAsCheck(file string) bool {
	isCheckWord := func(word string) bool { return isAmong(word, checkWords) }
	return slices.ContainsFunc(wordsOf(file), isCheckWord) || isInFolder(file, "checks ci .ci")
}

func isLinterSetting(file string) bool {
	return matchesAmong(file, linterSettings)
}

func isMakefile(file string) bool {
	return matchesAmong(file, "makefile gnumakefile *.mk")
}

// shadowsPythonModule goes by the folders that are first on Python's path: the one that it starts in, and src.
func shadowsPythonModule(file string) bool {
	parts := strings.Split(strings.TrimSuffix(file, ".py"), "/")
	return extensionOf(file) == ".py" && slices.ContainsFunc(parts[:min(len(parts), 2)], func(part string) bool { return isAmong(part, pythonRunnerOf) })
}

// importsTestLibrary reports whether a source file uses what only tests do. Python's tests are taken out of such a file one by one.
func importsTestLibrary(file, text string) bool {
	if extensionOf(file) == ".go" {
		imports, _, _ := strings.Cut(text, "\nfunc ")
		return strings.Contains(imports, "\t\"testing\"") || strings.Contains(imports, `import "testing"`)
	}
	for library := range strings.FieldsSeq("node:test vitest @jest/globals chai mocha tape ava") {
		for _, form := range []string{`from '%'`, `from "%"`, `require('%')`, `require("%")`} {
			if strings.Contains(text, strings.Replace(form, "%", library, 1)) {
				return true
			}
		}
	}
	return false
}
