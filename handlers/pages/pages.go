// Package pages serves the Hub's pages and takes their forms. A refused form comes back as it was typed.
package pages

import (
	"log/slog"
	"net/url"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"github.com/sinaris/sinaris/domain/services"
	"github.com/sinaris/sinaris/handlers/gate"
	"github.com/sinaris/sinaris/handlers/sso"
	"github.com/sinaris/sinaris/web"
)

const (
	// longestRefresh keeps relative times true on a page where nothing happens.
	longestRefresh   = 30 * time.Second
	compressionLevel = 3
	rowsOnPage       = 100
)

// Config is what the pages need.
type Config struct {
	Services services.Set
	Gate     *gate.Gate
	// URL is the address at which people reach the Hub.
	URL *url.URL
	// IsHosted says that they sign in by a form, and not by a link from their own terminal.
	IsHosted bool
	// SSO is nil unless the Hub has an identity provider.
	SSO *sso.Provider
	Log *slog.Logger
}

// Pages is every page of the Hub.
type Pages struct {
	services services.Set
	gate     *gate.Gate
	public   *url.URL
	isHosted bool
	sso      *sso.Provider
	log      *slog.Logger
	static   staticFiles
	boards   *boardCache
}

// New returns the pages.
func New(c Config) (*Pages, error) {
	static, err := newStaticFiles()
	return &Pages{services: c.Services, gate: c.Gate, public: c.URL, isHosted: c.IsHosted, sso: c.SSO, log: c.Log, static: static, boards: newBoardCache()}, err
}

// Mount adds the pages' routes to router.
func (p *Pages) Mount(router chi.Router) {
	const workspace = "/workspaces/{" + gate.WorkspaceParam + "}"
	const task, plans = workspace + "/tasks/{id}", workspace + "/plans"

	r := router.With(middleware.Compress(compressionLevel))
	r.Get(staticRoute, p.static.ServeHTTP)
	p.mountSignIn(r)
	r.Get("/", p.page(p.home))
	r.Get("/workspaces", p.page(p.workspaces))
	r.Get(web.FindPath, p.page(p.framed(p.find)))
	r.Get(workspace+web.FindPath, p.page(p.framed(p.find)))
	r.Get(workspace, p.page(p.workspace))
	r.Get(workspace+"/", p.page(p.workspace))
	r.Get(workspace+"/board", p.page(p.board))
	r.Post(workspace+"/board", p.page(p.bulk))
	r.Get(workspace+"/activity", p.page(p.framed(p.activity)))
	r.Get(workspace+"/tasks/new", p.page(p.newTask))
	r.Post(workspace+"/tasks/new", p.page(p.createTask))
	r.Get(task, p.page(p.task))
	r.Get(task+"/edit", p.page(p.editTask))
	r.Post(task+"/edit", p.page(p.updateTask))
	r.Post(task+"/notes", p.page(p.addNote))
	r.Get(task+"/{action:complete|fail}", p.page(p.askForReport))
	r.Post(task+"/{action:complete|fail}", p.page(p.report))
	r.Post(task+"/{action:claim|release|defer|cancel|reopen}", p.page(p.move))
	r.Post(task+"/acknowledge", p.page(p.acknowledge))
	r.Post(task+"/review", p.page(p.review))
	r.Get(task+"/waive", p.page(p.waive))
	r.Post(task+"/waive", p.page(p.waive))
	r.Get(task+"/assign", p.page(p.assign))
	r.Post(task+"/assign", p.page(p.assign))
	r.Post(task+"/continue", p.page(p.continueTask))

	const agents = workspace + "/agents"
	r.Get(agents, p.page(p.framed(p.agents)))
	r.Post(agents, p.onAgents(p.setWakes))
	r.Get(agents+"/{id}", p.page(p.framed(p.agents)))
	r.Post(agents+"/{id}", p.onAgents(p.setWakes))
	r.Get(agents+"/{id}/transcript", p.page(p.framed(p.transcript)))
	r.Post(agents+"/{id}/{act:message|resume|stop|set}", p.onAgents(p.steerAgent))
	r.Post(agents+"/{id}/drop/{dispatch}", p.onAgents(p.dropDispatch))

	const channels = workspace + "/channels"
	r.Get(channels, p.page(p.framed(p.channels)))
	r.Get(channels+"/{id}", p.page(p.framed(p.channels)))
	// Drafts are kept by their form's path, so each thread has its own. Thread 0 is the channel itself.
	r.Post(channels+"/{id}/threads/{thread}", p.inChannel(p.appendEntry))
	r.Post(channels+"/{id}/forecast", p.page(p.forecast))
	r.Post(channels+"/{id}/read", p.inChannel(p.markRead))
	r.Post(channels+"/{id}/mark", p.inChannel(p.markEntry))
	r.Post(channels+"/{id}/resolve", p.inChannel(p.resolveState))

	p.mountSettings(r, workspace)
	p.mountApprovals(r, workspace)
	p.mountWebhooks(r, workspace)
	p.mountBilling(r, workspace)
	p.mountKnowledge(r, workspace)
	p.mountPipelines(r, workspace)
	r.Get(workspace+"/inbox", p.page(p.framed(p.inbox)))
	r.Post(workspace+"/inbox/{id}", p.page(p.settle))

	const evaluator = workspace + "/evaluator"
	r.Get(evaluator, p.page(p.framed(p.evaluator)))
	r.Get(evaluator+"/report", p.page(p.framed(p.deliveryReport)))
	r.Get(evaluator+"/report.md", p.page(p.downloadReport))
	r.Get(evaluator+"/{id}", p.page(p.framed(p.evaluator)))
	r.Post(evaluator+"/{id}/{act:review|tasks|cancel|disable|enable|waive|withdraw}", p.page(p.evaluate))
	router.Get(evaluator+"/evidence/{id}", p.page(p.evidence)) // Not compressed, as it serves ranges.

	r.Get(plans, p.page(p.framed(p.plans)))
	r.Get(plans+"/proposals", p.page(p.framed(p.proposals)))
	r.Get(plans+"/decisions", p.page(p.framed(p.decisions)))
	r.Get(plans+"/{id}", p.page(p.framed(p.planPart)))
	r.Post(plans+"/{id}/answer", p.page(p.answer))
	p.mountForm(r, plans+"/milestones/new", planForm{newMilestone, p.createMilestone})
	p.mountForm(r, plans+"/decisions/new", planForm{newDecision, p.recordDecision})
	p.mountForm(r, plans+"/{id}/edit", planForm{p.editMilestone, p.updateMilestone})
	p.mountForm(r, plans+"/{id}/reject", planForm{p.askToReject, p.rejectProposal})
}
