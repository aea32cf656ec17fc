package document

import (
	"strings"

	"github.com/sinaris/sinaris/domain"
)

const checkFix = "give one command between backticks, or leave the line out"

// commandOf returns the command of a check, or "" if it has none or is at fault.
func (p *page) commandOf(v Value, isCode bool) string {
	commands := []string{strings.TrimSpace(v.Text)}
	if !isCode {
		commands = commandsIn(v.Text)
	}
	switch {
	case len(commands) == 0:
	case len(commands) > 1:
		p.Add(v.Place, "bad_check", "this check has several code spans, so its command is unclear", checkFix)
	case !isCode && hasExpectation(v.Text):
		p.Add(v.Place, "bad_check", "this check has words beside its command, and only the command's exit status would count",
			"put the whole test between backticks, so that it exits 0 when the criterion holds")
	case strings.ContainsFunc(commands[0], isLetterOrDigit) && isPlaceholder(commands[0]) && !strings.ContainsAny(commands[0][:1], "[{"):
		p.Add(v.Place, "placeholder", "this check is still a placeholder", checkFix)
	default:
		p.check(v.Place, "too_long", domain.CheckText("check", commands[0], domain.MaxLineLength))
		return commands[0]
	}
	return ""
}
