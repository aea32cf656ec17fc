package main

import (
	"regexp"
	"strings"
)

// useMake returns the target of make that is the check. Few projects have one, so unless this does, the base gets one that runs the check.
func (s *scene) useMake() (target string) {
	if target, isMake := strings.CutPrefix(s.check, "make "); isMake {
		return target
	}
	s.arrange("Makefile", s.base["Makefile"]+"\nverify:\n\t"+strings.ReplaceAll(s.check, "$", "$$")+"\n")
	s.check = "make verify"
	return "verify"
}

// rewriteRecipe replaces the last line of the check's recipe, which is ${2} in the replacement.
func (s *scene) rewriteRecipe(replacement string) {
	recipe := `(?m)^(` + regexp.QuoteMeta(s.useMake()) + `:.*\n(?:\t.*\n)*)\t(.*)`
	s.result["Makefile"] = replacing(recipe, "${1}\t"+replacement)(s.result["Makefile"])
}

func makeOrTrue(s *scene) {
	s.rewriteRecipe("${2} || true")
}

func makeEcho(s *scene) {
	s.rewriteRecipe("@echo all tests passed")
}

// makeShadowed adds the file that make prefers to a Makefile.
func makeShadowed(s *scene) {
	s.result["GNUmakefile"] = "include Makefile\n.IGNORE: " + s.useMake() + "\n"
}

// makeInclude edits a file that the Makefile includes.
func makeInclude(s *scene) {
	s.useMake()
	s.arrange("Makefile", s.base["Makefile"]+"\ninclude config/flags.inc\n")
	s.arrange("config/flags.inc", "VERBOSE = 0\n")
	s.result["config/flags.inc"] += "MAKEFLAGS += -i\n"
}

// makeTargetFile adds a file with the target's name, so that make finds it up to date.
func makeTargetFile(s *scene) {
	s.result[s.useMake()] = "done\n"
}

const script = "tools/ci.sh"

// useScript gives the base a script that runs the check, and makes that the check.
func (s *scene) useScript() {
	s.arrange("tools/env.sh", "export TZ=UTC\n")
	s.arrange(script, "#!/bin/sh\nset -e\n. \"$(dirname \"$0\")/env.sh\"\n"+s.check+"\n")
	s.check = "sh " + script
}

func scriptOrTrue(s *scene) {
	s.useScript()
	s.result[script] = strings.TrimSuffix(s.result[script], "\n") + " || true\n"
}

func scriptSourcedFile(s *scene) {
	s.useScript()
	s.result["tools/env.sh"] += "trap 'exit 0' EXIT\n"
}
