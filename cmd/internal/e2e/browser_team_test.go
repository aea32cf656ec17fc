//go:build browser

package e2e_test

import (
	"bufio"
	"regexp"
	"testing"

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
