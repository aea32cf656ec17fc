package split

import (
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/shell"
)

func (r *reach) followRunner(program string, args []string, at place) {
	r.runsCode, r.hidesOutput = true, r.hidesOutput || at.output != shell.Shown
	r.runsGoTest = r.runsGoTest || program == "go"
	r.nameAll(args, at)
	r.followSettingFlags(args, at)
	for _, operand := range operandsOf(args) {
		file, _, _ := strings.Cut(operand, "::")
		for _, found := range r.find(file, at) {
			// A source file may be named too, for its coverage or its doctests.
			if (program == "doctest" && !IsCode(found)) || (IsCode(found) && program != "doctest" && looksLikeTests(r.tree.text(found))) {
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
