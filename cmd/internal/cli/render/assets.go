package render

import (
	"fmt"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/workspace"
)

// AssetStatus returns the status of a checkout's assets, with advice if they are not current.
func AssetStatus(p *terminal.Printer, status workspace.AssetStatus) terminal.Styled {
	if status == workspace.Current {
		return p.In(terminal.Faint, status)
	}
	return p.In(terminal.Working, fmt.Sprintf("%s: %s", status, status.Advice()))
}

// HostNames lists coding hosts by the names that people know.
func HostNames(chosen []agent.Host) string {
	return strings.Join(domain.Map(chosen, func(host agent.Host) string { return hosts.ProfileOf(host).Name }), ", ")
}
