package connect

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/handlers/ops"
)

const loginPoll = time.Second

// LogIn signs this machine in to a hosted Hub, and stores its tokens. It gives show the link and the code that a person must confirm,
// and waits until they have. It returns their name.
func LogIn(ctx context.Context, home config.Home, server *url.URL, show func(link, code string)) (user string, err error) {
	c := client.Client{Server: server.String()}
	machine, _ := os.Hostname() // It is only a label.
	device, err := ops.LoginBegin.Call(ctx, c, access.DeviceRequest{Machine: cmp.Or(machine, "a machine")})
	if err != nil {
		return "", err
	}
	show(c.Server+access.DevicePath+"?code="+url.QueryEscape(device.Code), device.Code)

	for {
		if err := work.Pause(ctx, loginPoll); err != nil {
			return "", err
		}
		tokens, err := ops.LoginClaim.Call(ctx, c, access.DeviceClaim{Secret: device.Secret})
		if err != nil {
			return "", err
		}
		if tokens.Personal != "" {
			return tokens.User, home.SaveTokensFor(c.Server, config.Tokens{Personal: tokens.Personal, Agent: tokens.Agent})
		}
	}
}
