package webhook

import (
	"errors"
	"math"
	"math/rand/v2"
	"time"
)

// maxTries are spread over about four hours.
const maxTries = 10

// isFinal reports whether a delivery is given up after a failure. failures includes that one.
func isFinal(failure error, failures int32) bool {
	return failures >= maxTries || errors.Is(failure, ErrPrivateTarget) || errors.Is(failure, errGone)
}

// retryDelay is failures⁴ seconds. It varies by a tenth either way, so that deliveries which failed together spread out.
func retryDelay(failures int32) time.Duration {
	spread := 0.9 + 0.2*rand.Float64() //nolint:gosec // Nothing depends on its being hard to guess.
	return time.Duration(math.Pow(float64(failures), 4) * spread * float64(time.Second))
}
