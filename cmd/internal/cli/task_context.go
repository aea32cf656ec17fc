package cli

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/checkout"
	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/index"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/packet"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/verification"
)

type packetResult struct {
	packet.Result
	// Path is from the checkout's root, and absent outside any checkout.
	Path string `json:"path,omitempty"`
}

func (a *app) taskContext() *cobra.Command {
	var request packet.Request
	cmd := command("context [TASK]", `Print a task's work packet, and write it to .sinaris/local/packets

It has the task and its checks, earlier attempts, the decisions that apply, what its dependencies reported,
and the parts of its design, proposal and guide that bear on it, as they were at the claim.
It ends with the memories and the files that a search for the task finds.`,
		"sinaris task context\nsinaris task context T-12 --budget 8000")
	cmd.Flags().IntVar(&request.Budget, "budget", 0, "the most `BYTES` of Markdown (default 24000)")
	return onTask(a, cmd, new(TaskRef), orCurrent, func(ctx context.Context, path string) (packetResult, error) {
		return a.fetchWholePacket(ctx, path, cmp.Or(request.Budget, packet.DefaultBudget))
	}, func(p *terminal.Printer, result packetResult) {
		p.Block("", strings.TrimSuffix(result.Context.Markdown(), "\n"))
	})
}

func (a *app) fetchPacket(ctx context.Context, path string, root string) (packetResult, error) {
	result, err := call[packet.Result](ctx, a, client.Get(path+"/context", nil))
	if err != nil {
		return packetResult{}, err
	}
	return a.keepPacket(result.Context, root)
}

// fetchWholePacket adds what takes a checkout, and has the Hub leave room for that.
func (a *app) fetchWholePacket(ctx context.Context, path string, budget int) (packetResult, error) {
	const roomForFiles = 800
	request := packet.Request{Budget: min(budget, max(budget-roomForFiles, packet.LeastBudget))}
	result, err := call[packet.Result](ctx, a, client.Get(path+"/context", request))
	if err != nil {
		return packetResult{}, err
	}
	if !a.isInOwnCheckout() {
		return a.keepPacket(result.Context, a.checkout.Root)
	}
	a.markChanged(result.Context.Memories)
	files, err := a.filesFor(ctx, result.Context)
	a.warnOf("the packet names no files", err)
	return a.keepPacket(result.Context.WithFiles(files, budget), a.checkout.Root)
}

// filesFor gives up on a first index that takes long. The next command carries on with it.
func (a *app) filesFor(ctx context.Context, p packet.Packet) ([]packet.File, error) {
	const patience, mostFiles = 10 * time.Second, 8
	if _, err := repo.Open(a.checkout.Root); err != nil {
		return nil, nil // Outside git there is no index, which is no news.
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	f, err := a.find(ctx, p.Topic(), 3*mostFiles, anyEmbedder)
	if err != nil && ctx.Err() != nil {
		return nil, domain.Errorf(domain.Timeout, "the index is not built yet").Next("run `sinaris learn`")
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	// The packet has what matters of the plan already.
	hits := slices.DeleteFunc(f.found.Hits, func(hit index.Hit) bool { return strings.HasPrefix(hit.Path, ".sinaris/") })
	items, err := f.items(hits[:min(len(hits), mostFiles)])
	return domain.Map(items, func(item searchItem) packet.File { return packet.File{Path: item.Path, Line: item.Line} }), err
}

func (a *app) keepPacket(p packet.Packet, root string) (result packetResult, err error) {
	if result.Context = p; a.checkout.ConfigFile == "" {
		return result, nil
	}
	name := "packets/" + result.Context.Task.ID.String() + ".md"
	if err := checkout.LocalOf(root).Write(name, []byte(result.Context.Markdown())); err != nil {
		return result, err
	}
	result.Path, err = filepath.Rel(a.checkout.Root, checkout.LocalOf(root).Path(name))
	return result, err
}

func (a *app) taskCheckpoint() *cobra.Command {
	var input struct {
		TaskRef
		task.CheckpointRequest
	}
	cmd := command("checkpoint [TASK]", "Save where your work stands, with its branch and changed files, for whoever carries on",
		`sinaris task checkpoint -m "The parser is written and tested" --next "Wire it into the CLI"`)
	messageFlag(cmd, &input.Message, "what is done")
	cmd.Flags().StringVar(&input.Next, "next", "", "what is left to do")
	requires(cmd, "message")
	a.takesStdin(cmd, &input)
	return onTask(a, cmd, &input.TaskRef, orCurrent, func(ctx context.Context, path string) (task.Result, error) {
		list, path, err := a.checklist(ctx, path)
		if err != nil {
			return task.Result{}, err
		}
		if change := a.changeOf(ctx, list); change != nil {
			input.Work = change.Work
		}
		return call[task.Result](ctx, a, client.Post(path+"/checkpoint", input.CheckpointRequest))
	}, showChanged("Saved a checkpoint of"))
}

// changeOf returns nil outside git, and for a task that is not in progress.
// If git fails it warns, since a report is still worth having without its change.
func (a *app) changeOf(ctx context.Context, list verification.Checklist) *task.ChangeReport {
	place, err := a.workplaceOf(list.Task)
	if err != nil || list.Task.Status != task.InProgress {
		return nil
	}
	change, err := place.change(ctx, list)
	if err != nil {
		showWarnings(terminal.New(a.Err), "what has changed is not recorded: "+err.Error())
		return nil
	}
	return &change
}
