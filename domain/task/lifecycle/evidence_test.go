package lifecycle

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEvidenceIsReadAsPeopleAndAgentsWriteIt(t *testing.T) {
	t.Parallel()
	for _, message := range []string{
		"Criteria: met\nRisk: none",
		"Did the work.\r\n\r\nCRITERIA:met\r\nrisk : low\r\n",
		"**Criteria:** met\n**Risk**: none",
		"- _Criteria_: met\n- *Risk:* none",
		"1. `Criteria:` met\n2) __Risk:__ 0",
		"> ### Criteria: met\n> Risk: なし",
		"Criteria:\n- tests: pass\n- lint passes\n\nRisk:\nNone that I know of",
	} {
		assert.NoError(t, checkEvidence(message, true), "%q", message)
	}
}

func TestEvidenceThatSaysNothingIsRefused(t *testing.T) {
	t.Parallel()
	for _, message := range []string{
		"",
		"done",
		"Criteria: met",
		"Criteria:\nRisk: none",
		"Criteria: met\nRisk:   \n",
		"**Criteria:** **\n**Risk:** -",
		"- Criteria:\n- Risk: none",
		"Criteria:\nNotes: not about it\nRisk: none",
		"No criteria: were met\nLow risk: I hope",
		"Criteria met\nRisk none",
		":\n:",
	} {
		assert.Error(t, checkEvidence(message, true), "%q", message)
	}
}
