package webhook

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
)

const sendTimeout = 10 * time.Second

// ErrPrivateTarget refuses an address that is not on the public internet.
var ErrPrivateTarget = errors.New("its address is private or reserved; the Hub's operator can allow that with webhook_allow")

// CheckTarget is the rule for where a webhook may connect: to a public address, or to one that the operator allows.
func CheckTarget(address netip.Addr, allowed []netip.Prefix) error {
	address = address.Unmap()
	if slices.ContainsFunc(allowed, func(prefix netip.Prefix) bool { return prefix.Contains(address) }) {
		return nil
	}
	if ssrf.New().SafeAddr(address) != nil {
		return ErrPrivateTarget
	}
	return nil
}

// newClient applies the rule to the very address that it connects to, so that no name can resolve its way round it.
// It uses no proxy and follows no redirect.
func newClient(allowed []netip.Prefix) *http.Client {
	dialer := net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		target, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return CheckTarget(target.Addr(), allowed)
	}}
	return &http.Client{
		Transport:     &http.Transport{DialContext: dialer.DialContext, IdleConnTimeout: time.Minute},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Timeout:       sendTimeout,
	}
}
