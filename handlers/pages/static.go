package pages

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"net/http"
	"path"

	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/assets"
)

const staticRoute = "/static/{version}/*"

// staticFiles serves the embedded files under a path that changes with them, so browsers may keep them for good.
type staticFiles struct {
	root string
}

func newStaticFiles() (staticFiles, error) {
	digest := sha256.New()
	err := fs.WalkDir(assets.Static, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := assets.Static.ReadFile(name)
		digest.Write(content)
		return err
	})
	return staticFiles{root: "/static/" + hex.EncodeToString(digest.Sum(nil)[:6])}, err
}

func (staticFiles) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	http.ServeFileFS(w, r, assets.Static, path.Join("static", chi.URLParam(r, "*"))) //nolint:gosec // The files are embedded, and all public.
}
