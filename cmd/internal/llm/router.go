package llm

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/sinaris/sinaris/domain"
)

// Router gets a reply from the first provider of a route that gives one.
type Router struct {
	Route []Provider
	// OnText, if set, gets the text as it comes. OnFailure, if set, is told of each try that fails, whose text is then void.
	OnText    func(text string)
	OnFailure func(provider, reason string)
	// AdjustWait, if set, is given each wait between two tries, and returns how long to wait instead.
	AdjustWait func(wait time.Duration) time.Duration
}

// Complete tries a provider again after a failure that may pass, and otherwise goes on to the next. If all fail, it gives each one's reason.
func (r Router) Complete(ctx context.Context, request Request) (Reply, error) {
	var reasons []string
	for _, p := range r.Route {
		reply, err := retry(ctx, r.AdjustWait, func() (Reply, error) {
			reply, err := p.Complete(ctx, request, r.OnText)
			if err != nil && r.OnFailure != nil && ctx.Err() == nil {
				r.OnFailure(p.Name, p.explain(err))
			}
			return reply, err
		})
		if err == nil || ctx.Err() != nil {
			return reply, ctx.Err()
		}
		reasons = append(reasons, fmt.Sprintf("%s (%s): %s", p.Name, p.Model, p.explain(err)))
	}
	return Reply{}, domain.Errorf(domain.NotReady, "no provider answered:\n%s", strings.Join(reasons, "\n")).
		Next("mend one of them; `sinaris provider list` shows their settings")
}
