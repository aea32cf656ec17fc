// Package pages serves the Hub's pages and takes their forms. A refused form comes back as it was typed.
package pages

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/services"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/handlers/gate"
	"github.com/sinaris/sinaris/handlers/sso"
	"github.com/sinaris/sinaris/handlers/wire"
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
	r.Get(workspace, p.page(p.workspace))
	r.Get(workspace+"/", p.page(p.workspace))
	r.Get(workspace+"/board", p.page(p.board))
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

// visit is one request by a signed-in person.
type visit struct {
	*http.Request
	w     http.ResponseWriter
	actor domain.Actor
	links web.Links
	// status, url and notice are those of the page that will be rendered.
	status int
	url    string
	notice *domain.Error
}

// reference is the path's {id}.
func (v *visit) reference() string {
	return chi.URLParam(v.Request, "id")
}

// postedRevision is the revision that a form was made from. Without one it is 0, which conflicts.
func (v *visit) postedRevision() *int32 {
	revision, _ := strconv.ParseInt(v.PostFormValue("revision"), 10, 32)
	return new(int32(revision))
}

func (p *Pages) page(serve func(*visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v, err := p.admit(w, r)
		if p.isHosted && domain.CodeOf(err) == domain.Unauthenticated {
			err = render(w, r, http.StatusUnauthorized, web.LoginPage(p.doorTo(r, nil), ""))
		} else if err == nil {
			err = serve(v)
		}
		if err != nil {
			p.refuse(w, r, err)
		}
	}
}

func (p *Pages) admit(w http.ResponseWriter, r *http.Request) (*visit, error) {
	actor, err := p.gate.ByCookie(r)
	if err != nil {
		return nil, err
	}
	if r.Method == http.MethodPost {
		if err := readForm(w, r); err != nil {
			return nil, err
		}
		r = idempotent(r)
	}
	v := &visit{Request: r, w: w, actor: actor, status: http.StatusOK, url: r.URL.RequestURI()}
	if actor.Workspace != nil {
		v.links = web.Links{Workspace: actor.Workspace.ID, View: web.ParseView(r.URL.Query())}
	}
	return v, nil
}

func readForm(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, domain.MaxRequestBytes)
	err := r.ParseForm()
	if _, isLarge := errors.AsType[*http.MaxBytesError](err); isLarge {
		return domain.Errorf(domain.TooLarge, "the form is over the limit of %d bytes", domain.MaxRequestBytes).Next("go back, and send less at once")
	} else if err != nil {
		return domain.Errorf(domain.Invalid, "the form could not be read: %s", err).Next("go back, and send it again")
	}
	return nil
}

// idempotent keys a form by all that it holds, so one that is edited and sent again is a new request.
func idempotent(r *http.Request) *http.Request {
	if !r.PostForm.Has(web.OnceField) {
		return r
	}
	digest := sha256.Sum256([]byte(r.URL.Path + "?" + r.PostForm.Encode()))
	return r.WithContext(store.WithRequest(r.Context(), store.Request{Key: hex.EncodeToString(digest[:]), Digest: digest[:]}))
}

// refusal returns what to tell the person about err, and gives the page that will be rendered its status.
func (p *Pages) refusal(v *visit, err error) *domain.Error {
	failure := wire.Fail(v.Context(), p.log, err)
	v.status = failure.GetStatus()
	return failure.Refusal
}

// frame gathers what surrounds a page. Call it before reading the page's content: events after its seq
// make the page refresh, so content that is newer does no harm, and content that is older would stay.
func (p *Pages) frame(v *visit) (web.Frame, error) {
	frame := web.Frame{
		Static: p.static.root, URL: v.url, Actor: v.actor, Links: v.links, Notice: v.notice,
		RefreshIn: longestRefresh, Now: time.Now(),
	}
	workspaces, err := p.services.Workspaces.List(v.Context(), v.actor, domain.Page{})
	frame.Workspaces = workspaces.Items
	if err != nil || v.actor.Workspace == nil {
		return frame, err
	}
	if frame.Seq, err = p.services.Feed.Head(v.Context(), v.actor); err == nil {
		frame.Needs, err = p.services.Inbox.Count(v.Context(), v.actor)
	}
	return frame, err
}

// framed returns the handler of a page that compose makes from what it reads.
func (p *Pages) framed(compose func(*visit, web.Frame) (templ.Component, error)) func(*visit) error {
	return func(v *visit) error {
		frame, err := p.frame(v)
		if err != nil {
			return err
		}
		page, err := compose(v, frame)
		if err != nil {
			return err
		}
		return v.render(page)
	}
}

func (v *visit) render(page templ.Component) error {
	return render(v.w, v.Request, v.status, page)
}

func (v *visit) redirect(url string) error {
	http.Redirect(v.w, v.Request, url, http.StatusSeeOther) //nolint:gosec // Callers pass the path of one of our own routes.
	return nil
}

// render sends a page whole or not at all, so that a failure can still be answered with its own.
func render(w http.ResponseWriter, r *http.Request, status int, page templ.Component) error {
	var html bytes.Buffer
	if err := page.Render(r.Context(), &html); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // The browser has gone; there is no one to tell.
	return nil
}

func (p *Pages) refuse(w http.ResponseWriter, r *http.Request, err error) {
	failure := wire.Fail(r.Context(), p.log, err)
	if render(w, r, failure.GetStatus(), web.Refused(p.doorTo(r, failure.Refusal))) != nil {
		failure.Write(w)
	}
}

// NotFound answers a path that is no page.
func (p *Pages) NotFound(w http.ResponseWriter, r *http.Request) {
	p.refuse(w, r, domain.Errorf(domain.NotFound, "there is no such page"))
}
