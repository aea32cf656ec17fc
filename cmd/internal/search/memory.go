package search

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/memory"
	"github.com/sinaris/sinaris/handlers/ops"
)

// mostDigestedBytes bounds what is read of a file that a memory is about.
const mostDigestedBytes = 16 << 20

// Remember adds a memory, with its secrets taken out and the present content of its files noted. Their paths are as the user typed them.
func Remember(ctx context.Context, env work.Env, request memory.AddRequest) (memory.Result, error) {
	if err := domain.RequireText("body", request.Body, domain.MaxLineLength); err != nil {
		return memory.Result{}, err
	}
	if err := redactAll(&request.Body, &request.Source); err != nil {
		return memory.Result{}, err
	}
	for i, typed := range request.Files {
		request.Files[i] = tieTo(env, env.Checkout.Relative(typed.Path))
		if request.Files[i].Digest == "" {
			return memory.Result{}, domain.Errorf(domain.NotFound, "this checkout has no file %s that can be read", typed.Path).
				Next("check the path; a folder will not do")
		}
	}
	if request.Embedding == nil {
		request.Embedding = embedIfOn(ctx, env, request.Body, llm.Document)
	}

	result, err := ops.MemoryAdd.Call(ctx, env.Hub, request)
	if err != nil || len(request.Files) >= len(result.Memory.Files) {
		return result, err
	}
	// It was renewed, and has kept files whose content only this checkout knows.
	request.Files = domain.Map(result.Memory.Files, func(file memory.File) memory.Tie { return tieTo(env, file.Path) })
	return ops.MemoryAdd.Call(ctx, env.Hub, request)
}

// QueryMemories returns the memories that bear on a text, best first.
func QueryMemories(ctx context.Context, env work.Env, request memory.QueryRequest) (domain.List[memory.Memory], error) {
	request.Embedding = embedIfOn(ctx, env, domain.Head(request.Text, domain.MaxLineLength), llm.Query)
	return queryMemories(ctx, env, request)
}

// ListMemories returns a page of them, newest first.
func ListMemories(ctx context.Context, env work.Env, page domain.Page) (domain.List[memory.Memory], error) {
	list, err := ops.MemoryList.Call(ctx, env.Hub, memory.ListRequest{Page: page})
	markChanged(env, list.Items)
	return list, err
}

func queryMemories(ctx context.Context, env work.Env, request memory.QueryRequest) (domain.List[memory.Memory], error) {
	list, err := ops.MemoryQuery.Call(ctx, env.Hub, request)
	markChanged(env, list.Items)
	return list, err
}

func redactAll(texts ...*string) error {
	for _, text := range texts {
		redacted, err := secrets.Redact(*text, os.Environ())
		if err != nil {
			return err
		}
		*text = redacted
	}
	return nil
}

func tieTo(env work.Env, path string) memory.Tie {
	return memory.Tie{Path: path, Digest: digestOf(env.Checkout.Root, path)}
}

// digestOf returns "" for what is not a file of the checkout. It passes over line ends, which differ between clones.
func digestOf(root, path string) string {
	if info, err := os.Stat(filepath.Join(root, path)); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.OpenInRoot(root, path)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, mostDigestedBytes))
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))))
}

// markChanged goes by this checkout's own files, which know of more changes than the Hub does.
func markChanged(env work.Env, memories []memory.Memory) {
	if !env.IsOwnCheckout {
		return
	}
	digests := map[string]string{}
	for i, m := range memories {
		for j, file := range m.Files {
			if file.Digest == "" {
				continue
			}
			if digests[file.Path] == "" {
				digests[file.Path] = digestOf(env.Checkout.Root, file.Path)
			}
			m.Files[j].Changed = digests[file.Path] != file.Digest
		}
		memories[i].Stale = len(m.Changed()) > 0
	}
}
