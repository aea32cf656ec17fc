package pages

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/web/signinpage"
	"github.com/sinaris/sinaris/web/ui"
	"github.com/sinaris/sinaris/web/urls"
)

// visit is one request by a signed-in person.
type visit struct {
	*http.Request
	w     http.ResponseWriter
	actor domain.Actor
	links urls.Links
	// status, url and notice are those of the page that will be rendered.
	status int
	url    string
	notice *domain.Error
}

// signedIn returns a handler that serves only a person who is signed in, and answers an error with a page.
func (p *Pages) signedIn(serve func(*visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v, err := p.beginVisit(w, r)
		if p.isHosted && domain.CodeOf(err) == domain.Unauthenticated {
			err = render(w, r, http.StatusUnauthorized, signinpage.Login(p.signInView(r, nil), ""))
		} else if err == nil {
			err = serve(v)
		}
		if err != nil {
			p.refuse(w, r, err)
		}
	}
}

func (p *Pages) beginVisit(w http.ResponseWriter, r *http.Request) (*visit, error) {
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
		v.links = urls.Links{Workspace: actor.Workspace.ID, View: urls.ParseView(r.URL.Query())}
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
	if !r.PostForm.Has(ui.OnceField) {
		return r
	}
	digest := sha256.Sum256([]byte(r.URL.Path + "?" + r.PostForm.Encode()))
	return r.WithContext(store.WithRequest(r.Context(), store.Request{Key: hex.EncodeToString(digest[:]), Digest: digest[:]}))
}
