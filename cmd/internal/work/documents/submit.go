// Package documents moves the plan's Markdown between a checkout and the Hub: it writes templates, sends files to their gate,
// and tells which of them differ from what is published.
package documents

import (
	"context"
	"errors"

	"github.com/sinaris/sinaris/cmd/internal/planfiles"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan/document"
)

// Submission is a document on its way to the Hub, to be checked or published.
type Submission[T any] struct {
	Kind  document.Kind
	Files document.Files
	// Revision is the one that the user says the files were made from, or 0.
	Revision int32
	// Send sends the files as made from a revision.
	Send func(revision int32) (T, error)
}

// Check sends a document. If it would replace a revision that this checkout has held, it says so and sends it again.
func Check[T any](ctx context.Context, env work.Env, s Submission[T]) (T, error) {
	result, err := s.Send(s.Revision)
	refusal, isRefusal := errors.AsType[*domain.Error](err)
	if !isRefusal || refusal.Code != domain.RevisionConflict || s.Revision != 0 {
		return result, err
	}
	published := planfiles.Revision{Digest: refusal.Details.Digest, Paths: refusal.Details.Files}
	if env.PlanFiles().HasHeld(ctx, s.Kind, s.Files, published) {
		return s.Send(refusal.Details.Revision)
	}
	return result, err
}

// Publish is [Check] for a submission that stores the document. Its checks may then run on this machine.
func Publish[T any](ctx context.Context, env work.Env, s Submission[T]) (T, error) {
	result, err := Check(ctx, env, s)
	if err != nil {
		return result, err
	}
	if err := env.PlanFiles().Hold(s.Kind, s.Files); err != nil {
		env.Warn("it is published, but until you commit it the next save will conflict: " + err.Error())
	}
	work.TrustTyped(ctx, env, planfiles.ChecksOf(s.Kind, s.Files[0]))
	return result, nil
}
