//go:build browser

package e2e_test

import (
	"bufio"
	"regexp"
	"testing"

	"github.com/oauth2-proxy/mockoidc"

	"github.com/sinaris/sinaris/domain/audit"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/team"
	"github.com/sinaris/sinaris/handlers/wire"
)

func TestBrowserTakesAnInvitedPersonToASignedInCLI(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.must("user", "create", "--email", "ada@example.com")
	b := p.openTab(t)
	b.run(chromedp.Navigate(run[wire.Invitation](p.shell, "user", "invite", "ada@example.com").URL))
	b.write("#password", "correct horse battery")
	b.click("button")
	b.click(".account button")
	b.run(chromedp.WaitVisible(chromedp.CSS("#with-password")))

	laptop := newShell(t).with("SINARIS_SERVER=" + p.hub.URL)
	login := laptop.command(t.Context(), "login", p.hub.URL)
	stderr, err := login.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, login.Start())
	line, err := bufio.NewReader(stderr).ReadString('\n')
	require.NoError(t, err)
	b.run(chromedp.Navigate(regexp.MustCompile(`http\S+`).FindString(line)))
	b.click("#with-password")
	b.write("#email", "ada@example.com")
	b.write("#password", "correct horse battery")
	b.click("button")
	b.click("#confirm")
	require.NoError(t, login.Wait())

	laptop.must("init", "--name", "hers")
	assert.Equal(t, "ada@example.com", run[domain.List[team.Member]](laptop, "member", "list").Items[0].User.Handle())
	_, err = try[struct{}](laptop.with("GEMINI_CLI=1"), "workspace", "set", "lease=1h")
	domaintest.Refused(t, domain.Forbidden, err)
}

func TestBrowserSignsInThroughTheIdentityProviderAndGoesOnToItsPage(t *testing.T) {
	t.Parallel()
	provider, err := mockoidc.Run()
	require.NoError(t, err)
	defer provider.Server.Close()
	provider.QueueUser(&mockoidc.MockUser{Subject: "1", Email: "ada@example.com", EmailVerified: true})
	p := newShell(t).withOutsideDatabase().with(
		"SINARIS_OIDC_ISSUER="+provider.Issuer(), "SINARIS_OIDC_CLIENT_ID="+provider.ClientID, "SINARIS_OIDC_CLIENT_SECRET="+provider.ClientSecret,
	).startProject()
	p.must("user", "create", "--email", "ada@example.com")
	p.must("member", "add", "--email", "ada", "--role", "admin")
	b := p.openTab(t)
	b.click(".account button")
	b.run(chromedp.WaitVisible(chromedp.CSS("#with-password")))

	b.run(chromedp.Navigate(p.hub.URL + "/workspaces/" + p.workspace + "/approvals"))
	b.click("#with-sso")

	b.write("#set-release [name=stages]", "maintainer:2\n")
	b.run(chromedp.WaitVisible(chromedp.CSS("#chain-release .caution")))
	set := run[domain.List[audit.Entry]](p.shell, "audit", "list").Items[0]
	assert.Equal(t, "ada set the release chain to 2 maintainers", set.Actor+" "+set.Summary)
}
