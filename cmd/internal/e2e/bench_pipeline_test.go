package e2e_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// BenchmarkFullReview times whole `sinaris pipeline run full-review` processes against a model whose every call takes a second.
// Its seven steps have a critical path of three. The baseline is the same with one step at a time.
func BenchmarkFullReview(b *testing.B) {
	const rounds, criticalPath, call = 5, 3, time.Second
	s, model := newShell(b).withScriptedModel()
	model.delay = call
	require.NoError(b, s.sh(newRepository+"\n"+smallRepository))
	p := s.startProject()

	var together, inTurn []time.Duration
	for range rounds {
		elapsed := timed(b, p.command(b.Context(), "pipeline", "run", "full-review", "counting words"))
		together = append(together, elapsed)
		elapsed = timed(b, p.command(b.Context(), "pipeline", "run", "full-review", "counting words", "--concurrency", "1"))
		inTurn = append(inTurn, elapsed)
	}

	b.ReportMetric(medianMS(together), "ms")
	b.ReportMetric(medianMS(inTurn), "ms-in-turn")
	b.ReportMetric(medianMS(together)/float64(criticalPath*call.Milliseconds()), "x-critical-path")
	b.ReportMetric(0, "ns/op")
}
