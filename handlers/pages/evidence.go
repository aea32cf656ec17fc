package pages

import (
	"bytes"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain/evaluator"
)

func (p *Pages) mountEvidence(r chi.Router) {
	r.Get(workspaceRoute+"/evaluator/evidence/{id}", p.signedIn(p.evidence))
}

func (p *Pages) evidence(v *visit) error {
	evidence, err := p.services.Evaluator.Evidence(v.Context(), v.actor, v.pathID())
	if err != nil {
		return err
	}
	file, disposition := evidence.File, "inline"
	if file.MediaType == evaluator.BinaryType {
		disposition = "attachment"
	}
	// A browser that saves text under a name such as page.html would open it as a page.
	if file.MediaType == evaluator.TextType && !strings.HasSuffix(file.Name, ".txt") {
		file.Name += ".txt"
	}
	v.w.Header().Set("Cache-Control", "private, max-age=3600") // Evidence never changes.
	v.serveFile(disposition, file.Name, file.MediaType, evidence.Content)
	return nil
}

// serveFile sends someone else's bytes. Even if a browser took them for a page, that would have no script and no origin.
func (v *visit) serveFile(disposition, name, mediaType string, content []byte) {
	header := v.w.Header()
	header.Set("Content-Type", mediaType)
	header.Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": name}))
	header.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox")
	http.ServeContent(v.w, v.Request, "", time.Time{}, bytes.NewReader(content))
}
