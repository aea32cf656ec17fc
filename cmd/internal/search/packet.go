package search

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/sinaris/sinaris/cmd/internal/index"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/packet"
	"github.com/sinaris/sinaris/handlers/ops"
)

const (
	// roomForFiles is how many bytes of a packet's budget the Hub leaves for the files that are found here.
	roomForFiles  = 800
	packetFiles   = 8
	packetTimeout = 10 * time.Second
)

// PacketResult is a work packet, and where it was written.
type PacketResult struct {
	packet.Result
	// Path is from the checkout's root, and absent outside any checkout.
	Path string `json:"path,omitempty"`
}

// Packet gets a task's work packet, adds the files that a search for the task finds, and writes it into the checkout.
func Packet(ctx context.Context, env work.Env, taskRef string, budget int) (PacketResult, error) {
	request := packet.Request{Budget: min(budget, max(budget-roomForFiles, packet.LeastBudget))}
	fetched, err := ops.TaskContext.Call(ctx, env.Hub, taskRef, request)
	if err != nil {
		return PacketResult{}, err
	}
	if env.IsOwnCheckout {
		markChanged(env, fetched.Context.Memories)
		files, err := filesFor(ctx, env, fetched.Context)
		env.WarnOf("the packet names no files", err)
		fetched.Context = fetched.Context.WithFiles(files, budget)
	}
	path, err := work.WritePacket(env, fetched.Context, env.Checkout.Root)
	return PacketResult{Result: fetched, Path: path}, err
}

// filesFor gives up on a first index that takes long. The next command carries on with it.
func filesFor(ctx context.Context, env work.Env, p packet.Packet) ([]packet.File, error) {
	if _, err := env.Repo(); err != nil {
		return nil, nil // Outside git there is no index, which is no news.
	}
	ctx, cancel := context.WithTimeout(ctx, packetTimeout)
	defer cancel()
	f, err := find(ctx, env, p.Topic(), 3*packetFiles, anyProvider)
	if err != nil && ctx.Err() != nil {
		return nil, domain.Errorf(domain.Timeout, "the index is not built yet").Next("run `sinaris learn`")
	}
	if err != nil {
		return nil, err
	}
	defer f.Close()
	// The packet has what matters of the plan already.
	hits := slices.DeleteFunc(f.found.Hits, func(hit index.Hit) bool { return strings.HasPrefix(hit.Path, ".sinaris/") })
	items, err := f.items(hits[:min(len(hits), packetFiles)])
	return domain.Map(items, func(item Item) packet.File { return packet.File{Path: item.Path, Line: item.Line} }), err
}
