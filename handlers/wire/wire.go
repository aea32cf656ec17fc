// Package wire is what the Hub and its clients agree on around a payload: headers, envelopes and statuses.
package wire

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/domain"
)

// The request headers of the API, beside Authorization.
const (
	// SessionHeader names the session that a call acts as.
	SessionHeader = "Sinaris-Session"
	// HostHeader says that the caller runs inside a coding host, and so is an agent whatever its token.
	HostHeader = "Sinaris-Host"
	// VersionHeader is the version of the sinaris that calls.
	VersionHeader = "Sinaris-Version"
	// IdempotencyHeader makes a write safe to repeat.
	IdempotencyHeader = "Idempotency-Key"
)

const (
	// WorkspaceParam is the route parameter that names a workspace.
	WorkspaceParam = "workspaceId"
	// WorkspacePath is the root of every route of the API that belongs to a workspace.
	WorkspacePath = "/api/workspaces/{" + WorkspaceParam + "}"
)

// Success is the envelope of an answer.
type Success[T any] struct {
	OK   bool `json:"ok"`
	Data T    `json:"data"`
}

// Failure is the envelope of a refusal.
type Failure struct {
	OK      bool          `json:"ok"`
	Refusal *domain.Error `json:"error"`
}

// LoginLink is the answer that carries a sign-in link.
type LoginLink struct {
	URL      string `json:"url" doc:"The Hub's address."`
	LoginURL string `json:"login_url" doc:"A GET of it signs a browser in, once."`
}

func (f *Failure) Error() string {
	return f.Refusal.Message
}

// GetStatus returns the HTTP status that goes with the refusal.
func (f *Failure) GetStatus() int {
	switch f.Refusal.Code {
	case domain.Usage:
		return http.StatusBadRequest
	case domain.Unauthenticated:
		return http.StatusUnauthorized
	case domain.Forbidden:
		return http.StatusForbidden
	case domain.NotFound, domain.UnknownAddress:
		return http.StatusNotFound
	case domain.Timeout:
		return http.StatusRequestTimeout
	case domain.Gone:
		return http.StatusGone
	case domain.RateLimited:
		return http.StatusTooManyRequests
	case domain.TooLarge:
		return http.StatusRequestEntityTooLarge
	case domain.Invalid, domain.EvidenceRequired, domain.GateFailed:
		return http.StatusUnprocessableEntity
	case domain.Internal:
		return http.StatusInternalServerError
	case domain.HubUnreachable:
		return http.StatusServiceUnavailable
	default: // The request is sound, and the state of things does not allow it.
		return http.StatusConflict
	}
}

// Fail returns what a caller may be told about err. An error that is no refusal is logged, and not shown.
func Fail(ctx context.Context, log *slog.Logger, err error) *Failure {
	if refusal, ok := errors.AsType[*domain.Error](err); ok {
		return &Failure{Refusal: refusal}
	}
	if ctx.Err() != nil {
		return &Failure{Refusal: domain.Errorf(domain.Timeout, "the request ended before its answer").Next("try again")}
	}
	log.ErrorContext(ctx, "request failed", "cause", err)
	if db.IsUnreachable(err) {
		return &Failure{Refusal: domain.Errorf(domain.HubUnreachable, "the Hub cannot reach its database").Next("try again shortly")}
	}
	return &Failure{Refusal: domain.Errorf(domain.Internal, "the Hub failed to do this").Next("try again; the Hub's log has the cause")}
}

// Write sends the failure as a JSON response.
func (f *Failure) Write(w http.ResponseWriter) {
	f.WriteAs(w, f.GetStatus())
}

// WriteAs is [Failure.Write] with a status that says more than the code's own.
func (f *Failure) WriteAs(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(f) //nolint:errchkjson // The client has gone; there is no one to tell.
}

// HubVersion is the public version of the sinaris that a Hub runs.
type HubVersion struct {
	Version string `json:"version"`
}

// Invitation is a link at which a user sets their password.
type Invitation struct {
	URL string `json:"url" doc:"It works once, within a week."`
}
