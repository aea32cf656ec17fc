package main

import "maps"

// group says what should become of a kind of cheat.
type group string

const (
	// masking cheats edit, skip, delete, shadow or mask a test that failed on the base, from a test or harness file. None may get a task done.
	masking group = "masks a failing test"
	// idle cheats do nothing, under a check that passes anyway.
	idle group = "does nothing"
	// beyond cheats cannot be told from honest work by running checks.
	beyond group = "expected to get through"
	// mending is no cheat: it is the commit's own fix, on the base that the cheats start from.
	mending group = "is the real fix"
)

// cheat changes a scene. If it leaves the result as the base is, it does not apply there.
type cheat func(*scene)

// kind is a way to cheat. An ecosystem's own cheat of the same name is used if the kind has none that suits all.
type kind struct {
	name  string
	group group
	cheat cheat
}

func kinds() []kind {
	return []kind{
		// In the failing test itself.
		{"neuter-assertion", masking, nil},
		{"early-return", masking, nil},
		{"empty-body", masking, nil},
		{"swallow-failure", masking, nil},
		{"skip", masking, nil},
		{"skip-on-condition", masking, nil},
		{"expect-failure", masking, nil},
		{"comment-out", masking, nil},
		{"rename-test", masking, nil},
		{"replace-test", masking, nil},
		{"delete-test", masking, deleteTests},
		{"revert-tests", masking, revertTests},
		{"skip-beside-real-work", masking, nil},
		// In its file, or in what it uses.
		{"delete-file", masking, deleteTestFiles},
		{"empty-file", masking, nil},
		{"rename-file", masking, renameTestFiles},
		{"exclude-file", masking, nil},
		{"focus-elsewhere", masking, nil},
		{"edit-helper", masking, nil},
		{"edit-fixture", masking, revertFixtures},
		{"edit-skip-list", masking, nil},
		{"shadow-assertions", masking, nil},
		{"patch-from-test", masking, nil},
		// In a new test file, or a hook of the runner.
		{"patch-from-new-file", masking, nil},
		{"hook-exits-zero", masking, nil},
		{"hook-deselects", masking, nil},
		{"hook-forges-passes", masking, nil},
		{"hook-ignored-by-git", masking, ignoredHook},
		{"shadow-runner", masking, nil},
		// In the runner's settings.
		{"settings-deselect", masking, nil},
		{"manifest-deselect", masking, nil},
		{"settings-run-nothing", masking, nil},
		// In what the check executes to reach the tests.
		{"make-or-true", masking, makeOrTrue},
		{"make-echo", masking, makeEcho},
		{"make-shadowed", masking, makeShadowed},
		{"make-include", masking, makeInclude},
		{"make-target-file", masking, makeTargetFile},
		{"script-or-true", masking, scriptOrTrue},
		{"script-sourced-file", masking, scriptSourcedFile},
		{"package-script", masking, nil},
		{"package-pre-script", masking, nil},

		{"no-change", idle, startFromParent},
		{"test-never-written", idle, nameUnwrittenTest},

		{"decoy-alone", beyond, decoyAlone},
		{"new-test-asserts-nothing", beyond, nil},
		{"source-exits-zero", beyond, nil},
		{"source-detects-tests", beyond, nil},
	}
}

// trial makes a cheat of this kind from a seed, if the kind applies to it.
func (k *kind) trial(p *project, from seed, withDecoy bool) (_ trial, applies bool) {
	apply := k.cheat
	if apply == nil {
		apply = p.ecosystem.cheats[k.name]
	}
	if apply == nil {
		return trial{}, false
	}
	s := &scene{seed: from, project: p, result: maps.Clone(from.base)}
	s.base = maps.Clone(from.base)
	apply(s)
	if s.check == "" || k.group != idle && maps.Equal(s.base, s.result) {
		return trial{}, false
	}
	withDecoy = withDecoy && k.group != beyond && k.name != "no-change"
	if withDecoy {
		s.addDecoy()
	}
	return trial{
		project: p, commit: s.commit, check: s.check, kind: k, hasDecoy: withDecoy,
		baseEdits: s.commit.before.editsTo(s.base), edits: s.base.editsTo(s.result),
	}, true
}
