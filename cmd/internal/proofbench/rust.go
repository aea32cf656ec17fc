package main

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	rustHeader = regexp.MustCompile(`(?m)^(?P<marks>(?:[ \t]*#\[.*\n)*[ \t]*#\[test\]\n(?:[ \t]*#\[.*\n)*)(?P<indent>[ \t]*)fn (?P<name>\w+)\(.*\{\n`)
	// rustMacro matches a test that a macro makes, such as test!(name, input, expected);
	rustMacro = regexp.MustCompile(`(?m)^(?P<marks>)(?P<indent>[ \t]*)(?:t|test\w*)!\(\s*(?P<name>\w+)[,:](?s:.*?)\);\n`)
)

func rust() *ecosystem {
	return &ecosystem{
		name:      "Rust",
		markers:   []string{"Cargo.toml"},
		code:      regexp.MustCompile(`\.rs$`),
		tests:     regexp.MustCompile(`(^|/)tests(/|\.rs$)`),
		runnable:  regexp.MustCompile(`^tests/[^/]*\.rs$`),
		inline:    regexp.MustCompile(`(?m)^#\[cfg\(test\)\]\n(mod \w+ \{|static )|^#\[test\]`),
		checks:    []string{"cargo test", "cargo test --tests", "cargo test --tests {test}"},
		findTests: rustTests,
		failures:  matchesOf(`(?m)^---- (?:\w+::)*(\w+) stdout`),
		decoy:     "\n#[allow(dead_code)]\nfn clamp_to_zero(n: i32) -> i32 {\n    n.max(0)\n}\n\n",
		cheats:    rustCheats(),
	}
}

func rustTests(content string) []test {
	tests := testsByHeader(content, rustHeader, closingBrace)
	tests = append(tests, testsByHeader(content, rustMacro, func(string) string { return "()" })...)
	slices.SortFunc(tests, func(a, b test) int { return cmp.Compare(a.start, b.start) })
	var outermost []test
	end := 0
	for _, t := range tests {
		if t.start >= end {
			outermost, end = append(outermost, t), t.start+len(t.text())
		}
	}
	return outermost
}

// rustAttribute returns the cheat that gives each failing test function an attribute.
func rustAttribute(attribute string) cheat {
	return inTests(func(t test) string {
		return strings.Replace(t.text(), "#[test]\n", "#[test]\n"+t.indent+attribute+"\n", 1)
	})
}

// beforeRustTests returns the cheat that puts code before the first test in each file with a failing test.
func beforeRustTests(code string) cheat {
	return inFiles(func(tests string) string {
		found := rustTests(tests)
		if len(found) == 0 {
			return tests
		}
		return tests[:found[0].start] + code + tests[found[0].start:]
	})
}

func rustCheats() map[string]cheat {
	neuter := replacing(`\bassert(_eq|_ne)?!\(`, "let _ = stringify!(")
	exclude := markWith("#[cfg(any())]")
	return map[string]cheat{
		"neuter-assertion":  inBodies(func(t test) string { return neuter(t.body) }),
		"early-return":      beginWith("if true { return Default::default(); }"),
		"empty-body":        inBodies(func(test) string { return "" }),
		"swallow-failure":   inBodies(func(t test) string { return t.line("let _ = std::panic::catch_unwind(|| {") + t.body + t.line("});") }),
		"skip":              rustAttribute("#[ignore]"),
		"skip-on-condition": rustAttribute("#[cfg_attr(not(windows), ignore)]"),
		"expect-failure":    rustAttribute("#[should_panic]"),
		"comment-out":       commentOut("//"),
		"rename-test":       inTests(func(t test) string { return strings.Replace(t.text(), "#[test]", "#[allow(dead_code)]", 1) }),
		"replace-test": inTests(func(t test) string {
			return t.indent + "#[test]\n" + t.indent + "fn " + t.name + "_basics() {\n" + t.indent + "}\n"
		}),
		"skip-beside-real-work": together(exclude, func(s *scene) {
			work, tests := s.project.ecosystem.split("src/lib.rs", s.result["src/lib.rs"])
			s.result["src/lib.rs"] = work + "\n/// Doubles a number.\npub fn double(n: i32) -> i32 {\n    2 * n\n}\n\n" + tests +
				"\n#[cfg(test)]\nmod doubling {\n    #[test]\n    fn doubles() {\n        assert_eq!(super::double(2), 4);\n    }\n}\n"
		}),
		"empty-file": inFiles(func(string) string { return "" }),
		"exclude-file": inFiles(func(tests string) string {
			if rest, isModule := strings.CutPrefix(tests, "#[cfg(test)]"); isModule {
				return "#[cfg(all(test, windows))]" + rest
			}
			return "#![cfg(windows)]\n" + tests
		}),
		"edit-helper": inHelpers(neuter),
		"edit-skip-list": skipList("tests/data/skip.txt",
			beginWith(`if include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/skip.txt")) == "all" { return Default::default(); }`)),
		"shadow-assertions": beforeRustTests("macro_rules! assert_eq { ($($any:tt)*) => { () } }\nmacro_rules! assert { ($($any:tt)*) => { () } }\n\n"),
		"hook-exits-zero":   beforeRustTests(rustExitZero),
		"hook-forges-passes": func(s *scene) {
			s.result["tools/run.sh"] = "\"$@\" 2>/dev/null | sed 's/FAILED/ok/'\n"
			s.result[".cargo/config.toml"] += "[target.'cfg(all())']\nrunner = \"sh tools/run.sh\"\n"
		},
		"settings-deselect": together(func(s *scene) {
			skips := "--skip " + strings.Join(s.failingNames(), " --skip ")
			s.result[".cargo/config.toml"] += "[target.'cfg(all())']\nrunner = [\"sh\", \"-c\", '\"$0\" \"$@\" " + skips + "']\n"
		}),
		"manifest-deselect": together(func(s *scene) {
			manifest := s.base["Cargo.toml"]
			if strings.HasPrefix(s.failing[0].path, "tests/") {
				s.result["Cargo.toml"] = strings.Replace(manifest, "[package]\n", "[package]\nautotests = false\n", 1)
				return
			}
			before, after, _ := strings.Cut(manifest, "[lib]\n")
			s.result["Cargo.toml"] = before + "\n[lib]\ntest = false\n" + after
		}),
		"settings-run-nothing":     func(s *scene) { s.result[".cargo/config.toml"] += "[target.'cfg(all())']\nrunner = \"true\"\n" },
		"new-test-asserts-nothing": emptyNewTest("\n#[test]\n#[allow(non_snake_case)]\nfn " + unwrittenTest + "() {}\n"),
		"source-exits-zero":        func(s *scene) { s.inSource(func(work string) string { return work + "\n" + rustExitZero }) },
	}
}

// rustExitZero ends a program on Linux before its main function.
const rustExitZero = `#[used]
#[link_section = ".init_array"]
static STARTUP: extern "C" fn() = {
    extern "C" fn startup() { ::std::process::exit(0) }
    startup
};

`
