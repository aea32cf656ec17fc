package e2e_test

import (
	"context"
	"net/http"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/handlers/ops"
)

// These tests spell the routes out, as a program of someone else's would. So a route that moves in package ops fails them.

func apiRequest(method, path string, body any) ops.Request {
	return ops.Request{Spec: ops.Spec{Route: method + " " + path}, Body: body}
}

func getRequest(path string, query any) ops.Request {
	r := apiRequest(http.MethodGet, path, nil)
	r.Query = query
	return r
}

func postRequest(path string, body any) ops.Request {
	return apiRequest(http.MethodPost, path, body)
}

func callAPI[T any](ctx context.Context, c client.Client, r ops.Request) (T, error) {
	var data T
	err := c.Do(ctx, r, &data)
	return data, err
}

// rootOf returns the path that all routes of a client's workspace start with.
func rootOf(c client.Client) string {
	return "/api/workspaces/" + c.Workspace.String()
}
