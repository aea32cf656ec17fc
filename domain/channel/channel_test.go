package channel_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sinaris/sinaris/domain/channel"
)

func TestAChannelsIDIsDerivedFromItsSubject(t *testing.T) {
	t.Parallel()
	id := channel.Subject{Store: "gh", NativeID: "R_1"}.ChannelID()
	assert.Equal(t, "cae8b902-9e5e-5d85-a911-14c7f0089940", id.String())
}
