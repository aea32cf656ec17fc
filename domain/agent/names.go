package agent

import (
	"slices"
	"strings"
	"unicode"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
)

const maxHostSessionID = 200

// Host is a coding tool.
type Host string

// The hosts that Sinaris knows.
const (
	Claude   Host = "claude"
	Codex    Host = "codex"
	Cursor   Host = "cursor"
	Copilot  Host = "copilot"
	Gemini   Host = "gemini"
	OpenCode Host = "opencode"
)

// Hosts returns every host.
func Hosts() []Host {
	return []Host{Claude, Codex, Cursor, Copilot, Gemini, OpenCode}
}

func checkConversation(host Host, id string) error {
	if (host != "" || id != "") && !slices.Contains(Hosts(), host) {
		return domain.Errorf(domain.Invalid, "a conversation needs a host that Sinaris knows, and %q is none", host).
			Next("name one of %v", Hosts()).With(domain.Details{Field: "host"})
	}
	return domain.CheckText("host session id", id, maxHostSessionID)
}

func checkPlace(machine, folder string) error {
	return domain.FirstProblem(
		domain.CheckText("machine", machine, domain.MaxNameLength),
		domain.CheckText("folder", folder, domain.MaxLineLength),
	)
}

// checkAlias keeps aliases safe to paste into a shell, and apart from the other ways to name a session.
func checkAlias(alias string) error {
	if err := domain.RequireText("alias", alias, domain.MaxNameLength); err != nil {
		return err
	}
	if alias != aliasFrom(alias) || uuid.Validate(alias) == nil {
		return domain.Errorf(domain.Invalid, "%q cannot be an alias", alias).
			Next("use letters, digits and ._- with a letter or digit first, and not a UUID").With(domain.Details{Field: "alias"})
	}
	return nil
}

// aliasFrom returns the alias that is nearest to name.
func aliasFrom(name string) string {
	alias := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || strings.ContainsRune("._-", r) {
			return r
		}
		return '-'
	}, name)
	if alias = strings.TrimLeft(alias, "._-"); alias == "" {
		return "person"
	}
	return alias
}

// Name is how a call refers to a session. It has an id, an alias, or else a host's own conversation.
type Name struct {
	ID           *uuid.UUID
	Alias        *string
	Host         Host
	Conversation string
}

// ParseName reads an id, an alias or HOST:ID.
func ParseName(text string) Name {
	if host, conversation, isConversation := strings.Cut(text, ":"); isConversation {
		return Name{Host: Host(host), Conversation: conversation}
	}
	if id, err := uuid.Parse(text); err == nil {
		return Name{ID: &id}
	}
	return Name{Alias: &text}
}
