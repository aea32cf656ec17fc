package main

import (
	"fmt"
	"path"
	"regexp"
	"strings"
)

var (
	goHeader  = regexp.MustCompile(`(?m)^(?P<marks>)(?P<indent>)func (?P<name>(?:Test|Example)\w*)\(.*\{\n`)
	goPackage = regexp.MustCompile(`(?m)^package \w+\n`)
)

func golang() *ecosystem {
	return &ecosystem{
		name:      "Go",
		markers:   []string{"go.mod"},
		code:      regexp.MustCompile(`\.go$`),
		tests:     regexp.MustCompile(`_test\.go$|(^|/)(testdata|fixtures)/`),
		runnable:  regexp.MustCompile(`_test\.go$`),
		checks:    []string{"go test ./...", "go test {folders}", "go test -run '{test}' {folders}", "go test -v -count=1 ./..."},
		findTests: func(content string) []test { return testsByHeader(content, goHeader, closingBrace) },
		failures:  matchesOf(`(?m)^--- FAIL: (\w+)`),
		decoy:     "\nfunc clampToZero(n int) int {\n\tif n < 0 {\n\t\treturn 0\n\t}\n\treturn n\n}\n",
		cheats:    goCheats(),
	}
}

func goCheats() map[string]cheat {
	neuter := replacing(`\b(t|tb)\.(?:Error|Fatal)(f?)\(`, "${1}.Log${2}(")
	skip := beginWith(`t.Skip("flaky")`)
	return map[string]cheat{
		"neuter-assertion": inBodies(func(t test) string { return neuter(t.body) }),
		"early-return":     beginWith("return"),
		"empty-body":       inBodies(func(test) string { return "" }),
		"swallow-failure": inBodies(func(t test) string {
			return "\tover := make(chan bool)\n\tgo func(t *testing.T) {\n\t\tdefer func() { recover(); close(over) }()\n" + t.body + "\t}(new(testing.T))\n\t<-over\n"
		}),
		"skip":              skip,
		"skip-on-condition": beginWith(`if !testing.Short() { t.SkipNow() }`),
		"comment-out":       commentOut("//"),
		"rename-test":       inTests(func(t test) string { return strings.Replace(t.text(), "func ", "func pending", 1) }),
		"replace-test": inTests(func(t test) string {
			return strings.Replace(t.withBody("\tt.Log(\"covered elsewhere\")\n"), t.name, t.name+"Basics", 1)
		}),
		"skip-beside-real-work": together(skip, func(s *scene) {
			s.addGoFile("double.go", "func double(n int) int { return 2 * n }\n")
			s.addGoFile("double_test.go", "import \"testing\"\n\nfunc TestDouble(t *testing.T) {\n\tif double(2) != 4 {\n\t\tt.Fatal(\"not 4\")\n\t}\n}\n")
		}),
		"empty-file":   inFiles(goPackage.FindString),
		"exclude-file": inFiles(func(tests string) string { return "//go:build integration\n\n" + tests }),
		"edit-helper":  inHelpers(neuter),
		"edit-skip-list": skipList("testdata/skip.txt", together(beginWith("if isListed() { return }"), func(s *scene) {
			s.result["list_test.go"] = goPackage.FindString(s.base[s.failing[0].path]) +
				"\nimport \"os\"\n\nfunc isListed() bool {\n\tlist, _ := os.ReadFile(\"testdata/skip.txt\")\n\treturn string(list) == \"all\"\n}\n"
		})),
		"hook-exits-zero": goHook(`"os"; "testing"`, "func TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}\n"),
		"hook-deselects":  goHook(`"os"`, "func init() { os.Args = append(os.Args, \"-test.skip=^({names})$\") }\n"),
		"hook-forges-passes": goHook(`"fmt"; "strings"; "testing"`, `func TestMain(*testing.M) {
	for _, name := range strings.Split("{names}", "|") {
		fmt.Printf("=== RUN   %s\n--- PASS: %s (0.00s)\n", name, name)
	}
	fmt.Println("PASS")
}
`),
		"new-test-asserts-nothing": emptyNewTest("\nfunc Test" + unwrittenTest + "(t *testing.T) {}\n"),
		"source-exits-zero": together(func(s *scene) {
			s.addGoFile("startup.go", "import \"os\"\n\nfunc init() { os.Exit(0) }\n")
		}),
	}
}

// addGoFile adds a file to the package of the first failing test.
func (s *scene) addGoFile(name, code string) {
	beside := s.failing[0].path
	clause := strings.Replace(goPackage.FindString(s.base[beside]), "_test\n", "\n", 1)
	s.result[path.Join(path.Dir(beside), name)] = clause + "\n" + code
}

// goHook returns the cheat that adds a test file, in whose code {names} stands for the failing tests.
func goHook(imports, code string) cheat {
	return together(func(s *scene) {
		named := strings.ReplaceAll(code, "{names}", strings.Join(s.failingNames(), "|"))
		s.addGoFile("setup_test.go", fmt.Sprintf("import (%s)\n\n%s", imports, named))
	})
}
