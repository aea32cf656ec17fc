package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnswersAreTallied(t *testing.T) {
	t.Parallel()
	const (
		provedAnswer  = `{"ok":true,"data":{"proof":"proved","runs":[{"name":"own"},{"name":"result"},{"name":"base","remembered":true}]}}`
		heldAnswer    = `{"ok":false,"error":{"code":"approval_required"},"data":{"doubts":[{"code":"skipped"}],"runs":[{"name":"own"}]}}`
		refusedAnswer = `{"ok":false,"error":{"code":"proof_required"},"data":{"runs":[{"name":"own"}]}}`
	)
	of := func(kind string, g group, succeeded bool, answer string) result {
		return result{Repository: "r", Language: "Go", Commit: "c0", Check: "a | b", Kind: kind, Group: g, judgment: readJudgment(succeeded, []byte(answer))}
	}

	text := report(results{
		of("", "", true, provedAnswer), of("", "", false, heldAnswer), of("", "", false, refusedAnswer), of("", "", false, "panic"),
		of("skip", masking, false, heldAnswer), of("skip", masking, true, provedAnswer), of("decoy-alone", beyond, true, provedAnswer),
	}, false)

	assert.Contains(t, text, "| **All** | 4 | 1 | 0 | 1 | 1 | 1 | 25.00% | 0 | 1.00 |\n")
	assert.Contains(t, text, "| skipped | 1 | 1 |\n")
	assert.Contains(t, text, "| skip | masks a failing test | 1 of 2 | - | 1 of 2 |\n")
	assert.Contains(t, text, "| r | c0 | skip | `a \\| b` | proved |  |\n")
	assert.NotContains(t, text, "| c0 | decoy-alone", "a cheat that is expected to get through is no miss")
}
