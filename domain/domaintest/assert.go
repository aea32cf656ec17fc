package domaintest

import (
	"flag"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
)

// Refused fails the test unless err is a refusal with the code and a next step, and returns it.
func Refused(tb testing.TB, code domain.Code, err error) domain.Error {
	tb.Helper()
	var refusal *domain.Error
	require.ErrorAs(tb, err, &refusal)
	require.Equal(tb, code, refusal.Code, refusal.Message)
	require.NotEmpty(tb, refusal.Hint, "a refusal names the next step")
	return *refusal
}

// AtOnce releases n calls of work together, and returns their errors by index.
func AtOnce(n int, work func(i int) error) []error {
	errs := make([]error, n)
	start := make(chan struct{})
	var workers sync.WaitGroup
	for i := range n {
		workers.Go(func() {
			<-start
			errs[i] = work(i)
		})
	}
	close(start)
	workers.Wait()
	return errs
}

// Tally counts errors by code. Successes count under "".
func Tally(errs []error) map[domain.Code]int {
	tally := map[domain.Code]int{}
	for _, err := range errs {
		tally[domain.CodeOf(err)]++
	}
	return tally
}

// SeedProperties makes property tests repeatable and quick, unless the command line says otherwise.
// Call it from TestMain, in a package that imports rapid.
func SeedProperties(checks string) {
	for name, value := range map[string]string{"rapid.seed": "20261225", "rapid.checks": checks, "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}
