package cli

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/memory"
)

func (a *app) memoryCommand() *cobra.Command {
	return group("memory", "Keep what this workspace has learnt, for every session and person in it",
		"sinaris memory add \"The parser must stay free of allocations\" --file parse.go\nsinaris memory query parser",
		a.memoryAdd(), a.memoryQuery(), a.memoryList(), a.memoryForget())
}

func (a *app) memoryAdd() *cobra.Command {
	var request memory.AddRequest
	cmd := command("add [TEXT]", `Remember something that the code does not say

It enters the work packet of each task that it bears on. Secrets are taken out of it.
If it is about some files, it is marked once they change. Adding the same text again renews it.`,
		`sinaris memory add "Run the migrations before the tests" --source T-12
sinaris memory add "The parser must stay free of allocations" --file parse.go`)
	cmd.Flags().StringVar(&request.Body, "body", "", "the `TEXT`, in place of the argument")
	cmd.Flags().StringVar(&request.Source, "source", "", "where it comes from, such as a URL (default: the task that you hold)")
	repeatedFlag(cmd, "file", "", "the `PATH` of a file that it is about; repeat it for more", func(path string) {
		request.Files = append(request.Files, memory.Tie{Path: path})
	})
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, args []string) (result memory.Result, err error) {
		if len(args) > 0 && request.Body != "" {
			return result, usage(cmd, "the text is given twice")
		} else if request.Body += strings.Join(args, ""); request.Body == "" {
			return result, usage(cmd, "TEXT is missing")
		}
		if err := a.completeMemory(ctx, &request); err != nil {
			return result, err
		}
		if result, err = call[memory.Result](ctx, a, client.Post("/memories", request)); err != nil || len(request.Files) >= len(result.Memory.Files) {
			return result, err
		}
		// It was renewed, and has kept files whose content only this checkout knows.
		request.Files = domain.Map(result.Memory.Files, func(file memory.File) memory.Tie { return memory.Tie{Path: file.Path, Digest: a.digestOf(file.Path)} })
		return call[memory.Result](ctx, a, client.Post("/memories", request))
	}, func(p *terminal.Printer, result memory.Result) { showMemory(p, result.Memory) })
}

// completeMemory does for a memory all that takes the user's machine.
func (a *app) completeMemory(ctx context.Context, request *memory.AddRequest) (err error) {
	if err := domain.RequireText("body", request.Body, domain.MaxLineLength); err != nil {
		return err
	}
	for _, text := range []*string{&request.Body, &request.Source} {
		if *text, err = secrets.Redact(*text, os.Environ()); err != nil {
			return err
		}
	}
	for i, tie := range request.Files {
		path := a.pathInCheckout(tie.Path)
		if request.Files[i] = (memory.Tie{Path: path, Digest: a.digestOf(path)}); request.Files[i].Digest == "" {
			return domain.Errorf(domain.NotFound, "this checkout has no file %s that can be read", tie.Path).Next("check the path; a folder will not do")
		}
	}
	if request.Embedding == nil {
		request.Embedding = a.embedIfOn(ctx, request.Body, llm.Document)
	}
	return nil
}

// digestOf returns "" for what is not a file of the checkout. It passes over line ends, which differ between clones.
func (a *app) digestOf(path string) string {
	const mostBytes = 16 << 20
	if info, err := os.Stat(filepath.Join(a.checkout.Root, path)); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.OpenInRoot(a.checkout.Root, path)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, mostBytes))
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))))
}

// markChanged goes by this checkout's own files, which know of more changes than the Hub does.
func (a *app) markChanged(memories []memory.Memory) {
	if !a.isInOwnCheckout() {
		return
	}
	digests := map[string]string{}
	for i, m := range memories {
		for j, file := range m.Files {
			if file.Digest == "" {
				continue
			}
			if digests[file.Path] == "" {
				digests[file.Path] = a.digestOf(file.Path)
			}
			m.Files[j].Changed = digests[file.Path] != file.Digest
		}
		memories[i].Stale = len(m.Changed()) > 0
	}
}

func (a *app) queryMemories(ctx context.Context, request memory.QueryRequest) (domain.List[memory.Memory], error) {
	list, err := call[domain.List[memory.Memory]](ctx, a, client.Post("/memories/query", request))
	a.markChanged(list.Items)
	return list, err
}

func (a *app) memoryQuery() *cobra.Command {
	var request memory.QueryRequest
	cmd := command("query WORDS...", "Find the memories that bear on some words, best first", "sinaris memory query parser allocations")
	cmd.Flags().IntVar(&request.Limit, "limit", 0, "the most to list, up to 500 (default 10)")
	return runs(a, cmd, func(ctx context.Context, args []string) (domain.List[memory.Memory], error) {
		request.Text = strings.Join(args, " ")
		request.Embedding = a.embedIfOn(ctx, domain.Head(request.Text, domain.MaxLineLength), llm.Query)
		return a.queryMemories(ctx, request)
	}, showMemories("No memory has any of these words."))
}

func (a *app) memoryList() *cobra.Command {
	var page domain.Page
	cmd := command("list", "List memories, newest first", "sinaris memory list")
	pageFlags(cmd, &page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[memory.Memory], error) {
		list, err := call[domain.List[memory.Memory]](ctx, a, client.Get("/memories", page))
		a.markChanged(list.Items)
		return list, err
	}, showMemories("Nothing is remembered yet. Add something with `sinaris memory add TEXT`."))
}

func (a *app) memoryForget() *cobra.Command {
	cmd := command("forget MEMORY", "Delete a memory", "sinaris memory forget MEM-3")
	return runs(a, cmd, func(ctx context.Context, args []string) (memory.Result, error) {
		return call[memory.Result](ctx, a, client.Request{Method: http.MethodDelete, Path: under("/memories")(args)})
	}, func(p *terminal.Printer, result memory.Result) {
		p.Line("Forgot %s:", p.In(terminal.Strong, result.Memory.ID))
		p.Block("  ", result.Memory.Body)
	})
}

func showMemories(whenEmpty string) func(*terminal.Printer, domain.List[memory.Memory]) {
	return func(p *terminal.Printer, list domain.List[memory.Memory]) {
		if len(list.Items) == 0 {
			p.Line("%s", whenEmpty)
		}
		for _, m := range list.Items {
			showMemory(p, m)
		}
		showMore(p, list.NextCursor)
	}
}

func showMemory(p *terminal.Printer, m memory.Memory) {
	tone := terminal.Faint
	if m.Stale {
		tone = terminal.Working
	}
	p.Line("%s %s", p.In(terminal.Strong, m.ID), p.In(tone, m.Origin()))
	p.Block("  ", m.Body)
	if len(m.Files) > 0 {
		p.Line("  %s", p.In(terminal.Faint, "about "+strings.Join(domain.Map(m.Files, func(f memory.File) string { return f.Path }), ", ")))
	}
}
