package webhook

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTheTriesOfADeliverySpreadOverAboutFourHours(t *testing.T) {
	t.Parallel()
	var total time.Duration
	for i, seconds := range []float64{1, 16, 81, 256, 625, 1296, 2401, 4096, 6561} {
		delay := retryDelay(int32(i + 1))
		assert.InEpsilon(t, seconds, delay.Seconds(), 0.11)
		total += delay
	}
	assert.InDelta(t, 4.25, total.Hours(), 0.5)
}
