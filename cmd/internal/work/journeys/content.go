// Package journeys is the evaluator's side in a checkout: it runs journeys' checks, sends verdicts and evidence,
// and asks the delivery gate about the content that is here.
package journeys

import (
	"context"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/cmd/internal/work/documents"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/domain/plan/document"
)

// Content describes the checkout as it is now.
func Content(ctx context.Context, env work.Env) (evaluator.Content, error) {
	here, err := env.Repo()
	if err != nil {
		return evaluator.Content{}, err
	}
	content, err := here.Content(ctx, isShipped)
	if err != nil {
		return evaluator.Content{}, err
	}
	fingerprint := content.Digest(isShipped)
	return evaluator.Content{Fingerprint: fingerprint, Commit: content.Commit, Branch: content.Branch, Dirty: content.IsDirty}, nil
}

// isShipped leaves out only the plan's documents and Sinaris's own records, so that planning the next release does not close the gate on this one.
func isShipped(file string) bool {
	for _, kind := range document.Kinds() {
		if strings.HasPrefix(file, kind.Folder()+"/") && strings.HasSuffix(strings.ToLower(file), ".md") {
			return false
		}
	}
	return file != ".sinaris/config.toml" && file != ".sinaris/assets.json"
}

// warnOfUnsaved is silent if it cannot tell, since the workflow's own call then says why.
func warnOfUnsaved(ctx context.Context, env work.Env) {
	files, _ := documents.Compare(ctx, env, document.JourneyKind)
	for _, file := range files {
		if file.IsAhead() {
			env.Warn(file.Path + " " + documents.Describe(file) + ", and only what is saved counts: `" + file.Kind.Command(file.Path) + "`")
		}
	}
}
