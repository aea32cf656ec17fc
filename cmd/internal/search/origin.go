package search

import (
	"context"
	"os"
	"path/filepath"

	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/knowledge"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Origin returns the tasks that changed a file or a folder, and their designs, proposals and decisions. path is from the checkout's root.
func Origin(ctx context.Context, env work.Env, path string) (knowledge.Origin, error) {
	origin, err := ops.KnowledgeOrigin.Call(ctx, env.Hub, knowledge.OriginRequest{Path: path})
	if err != nil {
		return origin, err
	}
	if _, err := os.Lstat(filepath.Join(env.Checkout.Root, path)); err != nil && len(origin.Items) == 0 {
		return origin, domain.Errorf(domain.NotFound, "there is no %s, and no task has changed it", path).Next("check the path")
	}
	return origin, nil
}
