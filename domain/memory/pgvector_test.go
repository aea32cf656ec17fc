//go:build pgvector

package memory_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/sinaris/sinaris/domain/domaintest"
)

func TestPgvectorAddsTheMemoriesThatMeanTheSame(t *testing.T) {
	t.Parallel()
	w := New(t)
	assert.Equal(t, []string{"Feline by name", "A cat"}, bodies(t, w, rememberPets(t, w)))
}
