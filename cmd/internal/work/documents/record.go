package documents

import (
	"context"
	"os"
	"path/filepath"

	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Distil records a channel's summary, and writes it into the checkout as a decision record.
func Distil(ctx context.Context, env work.Env, channelRef string, request channel.DistilRequest) (channel.DistilResult, error) {
	result, err := ops.ChannelDistil.Call(ctx, env.Hub, channelRef, request)
	if err != nil {
		return result, err
	}
	return result, writeRecord(env.Checkout.Root, result.Record)
}

// writeRecord stays in the folder of records, whatever path the Hub has given, and keeps a record that has been edited.
func writeRecord(checkoutRoot string, record channel.Record) error {
	root, err := os.OpenRoot(checkoutRoot)
	if err != nil {
		return err
	}
	defer root.Close()
	path := filepath.Join(channel.RecordFolder, filepath.Base(record.Path))
	if present, err := root.ReadFile(path); err == nil && string(present) != record.Content {
		return domain.Errorf(domain.RevisionConflict, "%s exists, and says something else", path).Next("delete it to have it written again")
	}
	if err := root.MkdirAll(channel.RecordFolder, 0o755); err != nil {
		return err
	}
	return root.WriteFile(path, []byte(record.Content), 0o644)
}
