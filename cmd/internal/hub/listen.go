package hub

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"syscall"

	"github.com/sinaris/sinaris/domain"
)

// DefaultAddress is where a Hub listens unless it is told otherwise, or something else is there.
const DefaultAddress = "127.0.0.1:7411"

func listen(ctx context.Context, address string) (net.Listener, error) {
	var config net.ListenConfig
	listener, err := config.Listen(ctx, "tcp", cmp.Or(address, DefaultAddress))
	if address == "" && errors.Is(err, syscall.EADDRINUSE) {
		listener, err = config.Listen(ctx, "tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, domain.Errorf(domain.Invalid, "the Hub cannot listen: %s", err).
			Next("pass --listen HOST:PORT with a free port, or with port 0 for any")
	}
	return listener, nil
}

// localURL returns the address at which this machine reaches a listener.
func localURL(listener net.Listener) string {
	address := netip.MustParseAddrPort(listener.Addr().String())
	if address.Addr().IsUnspecified() {
		address = netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), address.Port())
	}
	return "http://" + address.String()
}
