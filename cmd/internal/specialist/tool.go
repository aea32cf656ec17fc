package specialist

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/sinaris/sinaris/cmd/internal/patch"
	"github.com/sinaris/sinaris/cmd/internal/repo"
)

// Tool is something that a model may call. Its errors go to the model.
type Tool struct {
	Name string
	// Usage gives its input, and says what it does.
	Usage string
	Call  func(ctx context.Context, input json.RawMessage) (string, error)
}

// tool refuses input with a field that it does not know, since a misspelt "content" would otherwise empty a file.
func tool[Input any](name, usage string, do func(context.Context, Input) (string, error)) Tool {
	return Tool{Name: name, Usage: usage, Call: func(ctx context.Context, raw json.RawMessage) (string, error) {
		var input Input
		decoder := json.NewDecoder(bytes.NewReader(raw))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&input); err != nil {
			return "", fmt.Errorf("%w; call it as %s", err, usage)
		}
		return do(ctx, input)
	}}
}

// View is the checkout as one step sees it.
type View struct {
	Place repo.Repo
	Draft *patch.Draft
	// Search returns the files and notes that bear on some words, as text.
	Search func(ctx context.Context, query string) (string, error)
}

// ToolsOf returns those that a specialist's file names.
func (d View) ToolsOf(s Specialist, edits bool) []Tool {
	tools := slices.DeleteFunc(d.readingTools(), func(t Tool) bool { return !slices.Contains(s.Tools, t.Name) })
	if edits {
		return append(tools, d.editingTools()...)
	}
	return tools
}

type writeInput struct {
	Path       string
	Content    *string
	Executable *bool
}

type replaceInput struct {
	Path, Old string
	New       *string
}

func (d View) editingTools() []Tool {
	const done = "done"
	return []Tool{
		tool("write", `{"path", "content", "executable"?: true}: make a file, or replace all its text`, func(ctx context.Context, in writeInput) (string, error) {
			if in.Content == nil {
				return "", errors.New(`"content" is missing`)
			}
			return done, d.Draft.Write(ctx, in.Path, *in.Content, in.Executable)
		}),
		tool("replace", `{"path", "old", "new"}: change the one place that has the exact text old, given without line numbers`,
			func(_ context.Context, in replaceInput) (string, error) {
				if in.New == nil {
					return "", errors.New(`"new" is missing`)
				}
				return done, d.Draft.Replace(in.Path, in.Old, *in.New)
			}),
		tool("delete", `{"path"}: remove a file`, func(_ context.Context, in struct{ Path string }) (string, error) {
			return done, d.Draft.Delete(in.Path)
		}),
		tool("rename", `{"from", "to"}: move a file`, func(ctx context.Context, in struct{ From, To string }) (string, error) {
			return done, d.Draft.Rename(ctx, in.From, in.To)
		}),
	}
}
