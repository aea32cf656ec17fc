package split

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sinaris/sinaris/cmd/internal/shell"
)

var (
	// setupSetting finds the value of a runner's setting that names files to load before the tests.
	setupSetting = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(?:setupFiles\w*|globalSetup|globalTeardown|testEnvironment|testRunner|require|file)["']?\s*:\s*` +
			`(\[[^\]]*\]|[^\n]+(?:\n\s+- [^\n]+)*|(?:\n\s+- [^\n]+)+)`)
	})
	settingPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w./-]{3,}`) })
)

func (r *reach) followPackageManager(program string, args []string, at place) {
	r.runsCode, at.script = true, ""
	var operands []string
	for i, arg := range args {
		if i > 0 && isAmong(args[i-1], "--prefix -C --dir --cwd -w --workspace") {
			at.dir = path.Join(at.dir, arg)
		} else if !strings.HasPrefix(arg, "-") && (i == 0 || !isAmong(args[i-1], "--filter -F")) {
			operands = append(operands, arg)
		}
	}
	isRun := len(operands) > 1 && isAmong(operands[0], "run run-script")
	if isRun {
		operands = operands[1:]
	}
	if len(operands) == 0 || (!isRun && isAmong(operands[0], "install ci i add")) {
		return
	}
	script := operands[0]
	if script == "t" {
		script = "test"
	}
	scripts := r.scriptsIn(at.dir)
	// That is the script which `npm init` writes.
	isDefined := scripts[script] != "" && !strings.Contains(scripts[script], "no test specified")
	if !isDefined && program != "npm" && script != "test" {
		r.follow(shell.Command{Words: operands, Dir: "."}, at) // The others also run a package's program, or a file.
	}
	if isForWorkspaces := slices.ContainsFunc(args, isWorkspaceFlag); !isForWorkspaces {
		r.named = append(r.named, name{word: script, dir: at.dir, root: at.root, target: &isDefined})
	}
	r.nameAll(operands[1:], at)
	r.followPackageScript(scripts, script, at)
}

func isWorkspaceFlag(arg string) bool {
	flag, _, _ := strings.Cut(arg, "=")
	return isAmong(flag, "-w --workspace --workspaces -ws -r --recursive --filter -F workspace workspaces")
}

func (r *reach) followPackageScript(scripts map[string]string, script string, at place) {
	key := at.dir + "/package.json" + shell.Unknown + script
	if r.isFollowed[key] {
		return
	}
	r.isFollowed[key] = true
	for _, each := range []string{"pre" + script, script, "post" + script} {
		r.followScript(scripts[each], at)
		for _, command := range shell.Commands(scripts[each]) {
			if isAmong(command.Words[0], "run-s run-p npm-run-all") {
				r.followScriptsLike(scripts, operandsOf(command.Words[1:]), at)
			}
		}
	}
}

func (r *reach) followScriptsLike(scripts map[string]string, globs []string, at place) {
	for _, script := range slices.Sorted(maps.Keys(scripts)) {
		if matchesAmong(script, strings.Join(globs, " ")) {
			r.followPackageScript(scripts, script, at)
		}
	}
}

// scriptsIn returns those of the nearest package.json.
func (r *reach) scriptsIn(dir string) map[string]string {
	for !r.tree.Has(path.Join(dir, "package.json")) && dir != "." && !strings.HasPrefix(dir, "..") && dir != "/" {
		dir = path.Dir(dir)
	}
	var manifest struct{ Scripts map[string]string }
	_ = json.Unmarshal([]byte(r.tree.text(path.Join(dir, "package.json"))), &manifest) // One that cannot be read has none.
	return manifest.Scripts
}

// followSetupFiles finds the files that a JavaScript runner's settings have it load first.
func (r *reach) followSetupFiles(at place) {
	if r.isFollowed[at.dir] || !r.tree.Has(path.Join(at.dir, "package.json")) {
		return
	}
	r.isFollowed[at.dir] = true
	texts := []string{testKeysOf(r.tree.text(path.Join(at.dir, "package.json")))}
	for _, file := range r.find("{jest.config.*,vitest.config.*,vite.config.*,.mocharc.*,ava.config.*}", at) {
		texts = append(texts, r.tree.text(file))
	}
	for _, setting := range setupSetting().FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		for _, word := range settingPath().FindAllString(strings.ReplaceAll(setting[1], "<rootDir>", "."), -1) {
			r.executeModule(word, at)
		}
	}
}
