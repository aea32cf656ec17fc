package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheGeneratedPagesAreUpToDate(t *testing.T) {
	t.Parallel()
	for name, content := range pages() {
		committed, err := os.ReadFile("../../../docs/" + name)
		require.NoError(t, err)
		assert.Equal(t, content, string(committed), "run make generate")
	}
}
