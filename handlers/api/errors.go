package api

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/handlers/wire"
)

const (
	seeSchema     = "see /api/openapi.json"
	shownProblems = 5
)

var ownErrors sync.Once

// useOwnErrors puts huma's own refusals in our envelope. The hook is a variable of its package.
func useOwnErrors() {
	ownErrors.Do(func() { huma.NewError = requestFailure })
}

func requestFailure(status int, message string, causes ...error) huma.StatusError {
	refusal := domain.Errorf(domain.Invalid, "%s", message).Next(seeSchema)
	switch {
	case status == http.StatusRequestEntityTooLarge:
		refusal.Code, refusal.Hint = domain.TooLarge, "send less at once"
	case status == http.StatusRequestTimeout:
		refusal.Code, refusal.Hint = domain.Timeout, "try again"
	case len(causes) > 0:
		refusal.Message, refusal.Details.Field = describe(causes)
	}
	return &wire.Failure{Refusal: refusal}
}

// describe lists what is wrong with a request without echoing its values, and names the first field at fault.
func describe(causes []error) (message, field string) {
	var problems []string
	for _, cause := range causes[:min(len(causes), shownProblems)] {
		detail, ok := errors.AsType[*huma.ErrorDetail](cause)
		if !ok {
			problems = append(problems, cause.Error())
			continue
		}
		_, name, _ := strings.Cut(detail.Location, ".")
		if field == "" {
			field = name
		}
		problems = append(problems, strings.TrimPrefix(name+": "+detail.Message, ": "))
	}
	return strings.Join(problems, "; "), field
}

// NoRoute answers a path under /api that the Hub does not serve.
func NoRoute(w http.ResponseWriter, r *http.Request) {
	rest := strings.TrimPrefix(r.URL.Path, "/api/")
	noun, _, _ := strings.Cut(rest, "/")
	scoped := []string{
		"activity", "agents", "board", "changes", "channels", "decisions", "dispatches", "documents", "evaluator", "events", "guide", "imports", "inbox",
		"journeys", "members", "milestones", "phases", "pipelines", "plans", "proposals", "recovery", "runner", "sessions", "status", "tasks", "usage", "why", "ws",
	}
	refusal := domain.Errorf(domain.NotFound, "there is no such route").Next(seeSchema)
	if slices.Contains(scoped, noun) {
		if noun == "agents" {
			rest = "sessions" + strings.TrimPrefix(rest, noun)
		}
		refusal = domain.Errorf(domain.Gone, "this route needs a workspace: use %s/%s", wire.WorkspacePath, rest).
			Next("GET /api/workspaces lists the ids for %s/%s", wire.WorkspacePath, rest)
	}
	(&wire.Failure{Refusal: refusal}).Write(w)
}

// WrongMethod answers a path that the Hub serves, but not for the request's method.
func WrongMethod(w http.ResponseWriter, r *http.Request) {
	refusal := domain.Errorf(domain.Usage, "this route does not take %s", r.Method).Next(seeSchema)
	(&wire.Failure{Refusal: refusal}).WriteAs(w, http.StatusMethodNotAllowed)
}
