package cli

import (
	"bufio"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/terminal"
)

// canAsk reports whether a person is at the terminal.
func (a *app) canAsk() bool {
	return !a.wantsJSON() && !a.isAgent() && terminal.Is(a.In) && terminal.Is(a.Err)
}

// confirm shows some lines, and asks a question. With no one to ask, the answer is no.
func (a *app) confirm(question string, lines ...string) bool {
	if !a.canAsk() {
		return false
	}
	p := terminal.New(a.Err)
	for _, line := range lines {
		p.Line("  %s", line)
	}
	p.Line("%s [y/N]", p.In(terminal.Strong, question))
	typed, _ := bufio.NewReader(a.In).ReadString('\n') // The end of input is a no.
	typed = strings.ToLower(strings.TrimSpace(typed))
	return typed == "y" || typed == "yes"
}
