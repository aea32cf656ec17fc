package pipeline

import (
	"context"
	"fmt"

	"github.com/sinaris/sinaris/cmd/internal/work"
)

// HistoryScope returns the lines of a goal that keep it to what came after a tag or a commit: by default, the last tag.
// With no such point in the checkout's history, there are none.
func HistoryScope(ctx context.Context, env work.Env, since string) ([]string, error) {
	here, err := env.Repo()
	if err != nil {
		return nil, nil //nolint:nilerr // The start of the run says that it needs git.
	}
	if since == "" {
		since = here.LastTag(ctx)
	}
	if since == "" {
		return nil, nil
	}
	if _, err := here.Resolve(ctx, since); err != nil {
		return nil, err
	}
	return []string{fmt.Sprintf("Cover only what came after %q: give that as since to your log and changes tools.", since)}, nil
}
