package pages

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/handlers/wire"
	"github.com/sinaris/sinaris/web"
)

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
