package pipeline

import (
	"context"
	"sync"

	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/domain"
	record "github.com/sinaris/sinaris/domain/pipeline"
)

// bytesInAToken is rough. It serves before a call, and for a provider that counts nothing.
const bytesInAToken = 4

// Meter asks models on behalf of a run's steps, within its budgets. A reply that is under way when one is reached still comes.
type Meter struct {
	Router llm.Router
	Prices map[string]llm.Price
	Limits Limits
	// Spent starts as what earlier tries have used.
	Spent record.Usage

	mutex sync.Mutex
}

// Check refuses a budget in dollars that could not be kept.
func (m *Meter) Check() error {
	for _, p := range m.Router.Route {
		if _, isPriced := m.Prices[p.Model]; m.Limits.CostUSD > 0 && !isPriced && !p.IsLocal {
			return domain.Errorf(domain.Invalid, "a budget in dollars needs the price of %s, which %s may be asked for", p.Model, p.Name).
				Next(`put [prices.%q] in providers.toml, with input and output in dollars a million tokens; or use --max-tokens`, p.Model)
		}
	}
	return nil
}

func (m *Meter) ask(ctx context.Context, step *record.Step, request llm.Request) (llm.Reply, error) {
	size := len(request.System)
	for _, message := range request.Messages {
		size += len(message.Content)
	}
	if err := m.admit(int64(size / bytesInAToken)); err != nil {
		return llm.Reply{}, err
	}
	reply, err := m.Router.Complete(ctx, request)
	if err != nil {
		return reply, err
	}
	if reply.Usage == (llm.Usage{}) {
		reply.Usage = llm.Usage{InputTokens: size / bytesInAToken, OutputTokens: len(reply.Text) / bytesInAToken}
	}
	used := record.Usage{
		InputTokens: max(int64(reply.Usage.InputTokens), 0), OutputTokens: max(int64(reply.Usage.OutputTokens), 0),
		CostUSD: m.Prices[reply.Model].Of(reply.Usage),
	}
	step.Provider, step.Model, step.Usage = reply.Provider, reply.Model, step.Usage.Plus(used)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.Spent = m.Spent.Plus(used)
	return reply, nil
}

func (m *Meter) admit(tokens int64) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	switch {
	case m.Spent.Tokens()+tokens > m.Limits.Tokens:
		return domain.Errorf(domain.BudgetExhausted, "it has used %d tokens, and its next call would take it past --max-tokens %d", m.Spent.Tokens(), m.Limits.Tokens)
	case m.Limits.CostUSD > 0 && m.Spent.CostUSD >= m.Limits.CostUSD:
		return domain.Errorf(domain.BudgetExhausted, "it has spent $%.4f, and --max-cost is %g", m.Spent.CostUSD, m.Limits.CostUSD)
	}
	return nil
}
