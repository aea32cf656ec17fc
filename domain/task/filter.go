package task

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/store"
)

// Filter narrows a list or the Board. An empty field matches every task.
type Filter struct {
	Search   string `query:"q" doc:"Text in the title or body, in any case, or a whole id."`
	Label    string `query:"label"`
	Priority string `query:"priority" doc:"From 0 to 4."`
	Owner    string `query:"owner" doc:"The id or alias of the session that holds them."`
	Parent   string `query:"parent" doc:"Only this task's children."`
}

// match is a Filter as queries take it.
type match struct {
	search, label *string
	priority      *int32
	owner         *uuid.UUID
	parent        *int64
}

func (f Filter) resolve(ctx context.Context, tx *store.Tx) (match, error) {
	err := cmp.Or(
		domain.CheckText("search", f.Search, domain.MaxLineLength),
		domain.CheckText("label", f.Label, domain.MaxNameLength),
	)
	if err != nil {
		return match{}, err
	}
	m := match{search: domain.Optional(strings.TrimSpace(f.Search)), label: domain.Optional(domain.OneLine(f.Label))}
	if f.Priority != "" {
		priority, err := ParsePriority(f.Priority)
		if err != nil {
			return match{}, err
		}
		m.priority = &priority
	}
	if f.Owner != "" {
		session, err := agent.Find(ctx, tx, f.Owner)
		if err != nil {
			return match{}, err
		}
		m.owner = &session.ID
	}
	parent, err := resolveOptional(ctx, tx, f.Parent)
	m.parent = domain.Optional(int64(parent))
	return m, err
}

// ParsePriority reads a priority written as 1 or P1.
func ParsePriority(text string) (int32, error) {
	priority, err := strconv.ParseInt(strings.TrimPrefix(strings.ToUpper(text), "P"), 10, 32)
	if err != nil {
		return 0, domain.Errorf(domain.Invalid, "%q is not a priority", text).
			Next("use 0, which is claimed first, to 4").With(domain.Details{Field: "priority"})
	}
	return int32(priority), checkPriority(int32(priority))
}
