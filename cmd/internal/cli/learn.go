package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/index"
	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/memory"
)

const embeddingsOff = "off"

type learnOptions struct {
	embeddings      string
	rebuild, dryRun bool
}

type learnResult struct {
	index.Profile
	index.Changes
	// Embeddings is absent while they are off.
	Embeddings *embeddingReport `json:"embeddings,omitempty"`
}

type embeddingReport struct {
	index.Consent
	Files    int `json:"files"`
	Memories int `json:"memories"`
	// Texts is set by a dry run alone.
	Texts []string `json:"texts,omitempty"`
}

func (a *app) learnCommand() *cobra.Command {
	var options learnOptions
	cmd := command("learn", `Index this checkout for search, and say what it is made of

The index stays on this machine, in your cache. It leaves out what git ignores, binaries, generated files, secrets and links.
With --embeddings, each file's path and the names that it defines go to that provider, as do your queries and the workspace's memories.`,
		"sinaris learn\nsinaris learn --embeddings ollama\nsinaris learn --embeddings openai --dry-run")
	choiceFlag(cmd, cmd.Flags(), &options.embeddings, "embeddings", "", "from now on, also search by meaning through", append(llm.Names(), embeddingsOff)...)
	cmd.Flags().BoolVar(&options.rebuild, "rebuild", false, "discard the index first")
	cmd.Flags().BoolVar(&options.dryRun, "dry-run", false, "print what would be sent for embeddings, and send nothing")
	return runs(a, cmd, func(ctx context.Context, _ []string) (learnResult, error) { return a.learn(ctx, options) }, showLearnt)
}

func (a *app) learn(ctx context.Context, options learnOptions) (result learnResult, err error) {
	e, err := a.chooseEmbedder(ctx, options)
	if err == nil && options.rebuild {
		err = index.Discard(a.home.Cache, a.checkout.Root)
	}
	if err != nil {
		return result, err
	}
	x, changes, err := a.freshIndex(ctx)
	if err != nil {
		return result, err
	}
	defer x.Close()
	if result.Profile, err = x.Profile(); err != nil {
		return result, err
	}
	result.Changes = changes
	old, err := index.ConsentOf(a.home.Cache, a.checkout.Root)
	isNew := err != nil || old != e.consent()
	if isNew && !options.dryRun {
		if err := x.Consent(e.consent()); err != nil {
			return result, err
		}
	}
	if !e.isOn() {
		return result, nil
	}
	paths, err := x.Unembedded(isNew)
	if err == nil {
		result.Embeddings, err = a.embedAll(ctx, x, e, paths, options.dryRun)
	}
	if left, _ := x.Unembedded(false); err != nil && isNew && !options.dryRun && len(left) == len(paths) {
		return result, cmp.Or(x.Consent(index.Consent{}), err) // What has never worked is not left on.
	}
	return result, err
}

func (a *app) chooseEmbedder(ctx context.Context, options learnOptions) (embedder, error) {
	switch {
	case options.embeddings == "":
		return a.consentedEmbedder(ctx)
	case options.embeddings == embeddingsOff:
		return embedder{}, nil
	case a.isAgent() && !options.dryRun:
		return embedder{}, domain.Errorf(domain.Forbidden, "only a person may turn embeddings on, and this command comes from an agent").
			Next("ask your user to run it in their own terminal; search works without them")
	}
	return a.embedderNamed(ctx, options.embeddings)
}

func (a *app) embedAll(ctx context.Context, x *index.Index, e embedder, paths []string, dryRun bool) (_ *embeddingReport, err error) {
	var memories []memory.Memory
	if a.settings.Workspace != "" {
		memories, err = a.unembeddedMemories(ctx, e)
		a.warnOf("memories are not embedded", err)
	}
	report := &embeddingReport{Consent: e.consent(), Files: len(paths), Memories: len(memories)}
	bodies := make([]string, len(memories))
	for i, m := range memories {
		if bodies[i], err = secrets.Redact(m.Body, os.Environ()); err != nil {
			return nil, err
		}
	}
	if dryRun {
		report.Texts, err = x.Outlines(paths)
		report.Texts = append(report.Texts, bodies...)
		return report, err
	}
	progress := terminal.NewProgress(a.Err)
	defer progress.Clear()
	var vectors [][]float32
	if err = x.Embed(ctx, paths, e.documents, progress.Counting("Embedding")); err == nil {
		vectors, err = e.documents(ctx, bodies)
	}
	if err != nil {
		return nil, domain.Errorf(domain.NotReady, "the index is built, but embedding stopped: %s", err).
			Next("mend that, and run `sinaris learn --embeddings %s` again", e.provider.Name)
	}
	for i := 0; i < len(memories) && err == nil; i++ {
		embedding := memory.Embedding{Model: e.model(), Vector: vectors[i]}
		_, err = call[memory.Result](ctx, a, client.Request{Method: http.MethodPut, Path: "/memories/" + memories[i].ID.String() + "/embedding", Body: embedding})
	}
	a.warnOf("memories are not embedded", err)
	return report, nil
}

func (a *app) unembeddedMemories(ctx context.Context, e embedder) (memories []memory.Memory, err error) {
	for cursor := new(""); cursor != nil; {
		request := memory.ListRequest{Page: domain.Page{Limit: domain.MaxPageSize, Cursor: *cursor}, Unembedded: e.model()}
		page, err := call[domain.List[memory.Memory]](ctx, a, client.Get("/memories", request))
		if err != nil {
			return nil, err
		}
		memories, cursor = append(memories, page.Items...), page.NextCursor
	}
	return memories, nil
}

func showLearnt(p *terminal.Printer, r learnResult) {
	if e := r.Embeddings; e != nil && e.Texts != nil {
		for _, text := range e.Texts {
			p.Block("", text+"\n")
		}
		p.Line("These %s would go to %s at %s. Nothing was sent.", domain.Counted(len(e.Texts), "text"), e.Model, e.Address)
		return
	}
	p.Line("The index has %s, %s, %s and %s. This run read %s.", p.In(terminal.Strong, domain.Counted(r.Files, "file")),
		domain.Counted(r.Symbols, "symbol"), domain.Counted(r.Imports, "import"), domain.Counted(r.Commits, "commit"), domain.Counted(r.Read, "file"))
	listed := func(items []string) string { return cmp.Or(strings.Join(items, ", "), "-") }
	shares := func(all []index.Share) string {
		return listed(domain.Map(all, func(s index.Share) string { return fmt.Sprintf("%s (%d)", s.Name, s.Files) }))
	}
	skipped := domain.Map(slices.Sorted(maps.Keys(r.Skipped)), func(reason string) string { return fmt.Sprint(r.Skipped[reason], " ", reason) })
	embeddings := embeddingsOff
	if e := r.Embeddings; e != nil {
		embeddings = fmt.Sprintf("%s at %s; %s and %s were new to it", e.Model, e.Address, domain.Counted(e.Files, "file"), domain.Counted(e.Memories, "memory"))
	}
	p.Table(nil, []terminal.Row{
		field(p, "languages", shares(r.Languages)), field(p, "frameworks", listed(r.Frameworks)), field(p, "tests", listed(r.TestCommands)),
		field(p, "layout", shares(r.Layout)), field(p, "left out", listed(skipped)), field(p, "embeddings", embeddings),
	})
	showNext(p, "sinaris search WORDS")
}
