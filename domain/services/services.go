// Package services builds every capability's service over one store.
package services

import (
	"log/slog"

	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/domain/billing"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/inbox"
	"github.com/sinaris/sinaris/domain/knowledge"
	"github.com/sinaris/sinaris/domain/memory"
	"github.com/sinaris/sinaris/domain/packet"
	"github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
	"github.com/sinaris/sinaris/domain/task/landing"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/listing"
	"github.com/sinaris/sinaris/domain/task/verification"
	"github.com/sinaris/sinaris/domain/team"
	"github.com/sinaris/sinaris/domain/transfer"
	"github.com/sinaris/sinaris/domain/trend"
	"github.com/sinaris/sinaris/domain/webhook"
	"github.com/sinaris/sinaris/domain/workspace"
)

// Set is all that a Hub can do.
type Set struct {
	Access       *access.Service
	Workspaces   *workspace.Service
	Feed         *feed.Service
	Sessions     *agent.Service
	Tasks        *task.Service
	Lifecycle    *lifecycle.Service
	Verification *verification.Service
	Landing      *landing.Service
	Listing      *listing.Service
	Imports      *importing.Service
	Plans        *plan.Service
	Decisions    *decision.Service
	Packets      *packet.Service
	Channels     *channel.Service
	Dispatches   *dispatch.Service
	Activation   *activation.Service
	Evaluator    *evaluator.Service
	Inbox        *inbox.Service
	Team         *team.Service
	Audit        *audit.Service
	Approvals    *approval.Service
	Webhooks     *webhook.Service
	Billing      *billing.Service
	Memories     *memory.Service
	Knowledge    *knowledge.Service
	Pipelines    *pipeline.Service
	Transfers    *transfer.Service
	Trends       *trend.Service

	store *store.Store
}

// New returns the services.
func New(store *store.Store, log *slog.Logger) Set {
	sessions := agent.NewService(store)
	steps := lifecycle.NewService(store, sessions)
	events := feed.NewService(store, log)
	plans := plan.NewService(store, steps)
	return Set{
		store:        store,
		Access:       access.NewService(store),
		Workspaces:   workspace.NewService(store),
		Feed:         events,
		Channels:     channel.NewService(store, events, dispatch.ForEntry),
		Sessions:     sessions,
		Tasks:        task.NewService(store),
		Lifecycle:    steps,
		Verification: verification.NewService(store),
		Landing:      landing.NewService(store),
		Listing:      listing.NewService(store),
		Imports:      importing.NewService(store),
		Plans:        plans,
		Dispatches:   dispatch.NewService(store),
		Activation:   activation.NewService(store, events, plans),
		Evaluator:    evaluator.NewService(store),
		Inbox:        inbox.NewService(store),
		Team:         team.NewService(store),
		Audit:        audit.NewService(store),
		Approvals:    approval.NewService(store, workspace.SetReview),
		Billing:      billing.NewService(store),
		Webhooks:     webhook.NewService(store, events),
		Decisions:    decision.NewService(store),
		Memories:     memory.NewService(store),
		Knowledge:    knowledge.NewService(store),
		Transfers:    transfer.NewService(store),
		Trends:       trend.NewService(store),
		Pipelines:    pipeline.NewService(store),
		Packets:      packet.NewService(store),
	}
}
