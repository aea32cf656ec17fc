package cli

import (
	"context"
	"errors"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/planfiles"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
)

// submission is a document on its way to the Hub, to be checked or published.
type submission struct {
	kind  document.Kind
	files document.Files
	// revision is the one that the user says the files were made from, or 0.
	revision int32
	request  func(revision int32) client.Request
}

func (a *app) planFiles() planfiles.Checkout {
	return planfiles.Checkout(a.checkout.Root)
}

// submit sends a document. If it would replace a revision that this checkout has held, it says so and sends it again.
func submit[T any](ctx context.Context, a *app, s submission) (T, error) {
	data, err := call[T](ctx, a, s.request(s.revision))
	refusal, isRefusal := errors.AsType[*domain.Error](err)
	if !isRefusal || refusal.Code != domain.RevisionConflict || s.revision != 0 {
		return data, err
	}
	if a.planFiles().HasHeld(ctx, s.kind, s.files, planfiles.Revision{Digest: refusal.Details.Digest, Paths: refusal.Details.Files}) {
		return call[T](ctx, a, s.request(refusal.Details.Revision))
	}
	return data, err
}

// publish is [submit] for a request that stores the document.
func publish[T any](ctx context.Context, a *app, s submission) (T, error) {
	data, err := submit[T](ctx, a, s)
	if err != nil {
		return data, err
	}
	if err := a.planFiles().Hold(s.kind, s.files); err != nil {
		showWarnings(terminal.New(a.Err), "it is published, but until you commit it the next save will conflict: "+err.Error())
	}
	a.trustTyped(ctx, planfiles.ChecksOf(s.kind, s.files[0]))
	return data, nil
}

func revisionFlag(cmd *cobra.Command, target *int32) {
	cmd.Flags().Int32Var(target, "revision", 0, "replace this published revision, which you have merged by hand")
}

// onFile is [runs] for a command that sends the document in its argument to path.
func onFile[T any](a *app, cmd *cobra.Command, kind document.Kind, path string,
	send func(context.Context, *app, submission) (T, error), show func(*terminal.Printer, T),
) *cobra.Command {
	var input plan.PublishRequest
	revisionFlag(cmd, &input.Revision)
	a.takesStdin(cmd, &input)
	cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"md"}, cobra.ShellCompDirectiveFilterFileExt)
	return runs(a, cmd, func(ctx context.Context, args []string) (data T, err error) {
		files := document.Files{input.File}
		switch {
		case len(args) > 0:
			files, err = a.planFiles().ReadNamed(kind, args[0])
		case input.Path == "":
			err = usage(cmd, "FILE is missing")
		default:
			files, err = files.Clean()
		}
		if err != nil {
			return data, err
		}
		return send(ctx, a, submission{kind: kind, files: files, revision: input.Revision, request: func(revision int32) client.Request {
			return client.Post(path, plan.PublishRequest{File: files[0], Revision: revision})
		}})
	}, show)
}

// draftResult is a template that has been written to the checkout.
type draftResult struct {
	Key  string `json:"key"`
	Path string `json:"path"`
	// Next is the command that publishes it.
	Next string `json:"next"`
}

// drafting is [runs] for a command that writes a template. ask returns the request for one, once title is set.
func (a *app) drafting(cmd *cobra.Command, kind document.Kind, title *string, ask func() (client.Request, error)) *cobra.Command {
	cmd.Flags().StringVar(title, "title", "", "its heading, in place of the argument")
	return runs(a, cmd, func(ctx context.Context, args []string) (draftResult, error) {
		if len(args) > 0 && *title != "" {
			return draftResult{}, usage(cmd, "two titles are given")
		} else if len(args) > 0 {
			*title = args[0]
		}
		request, err := ask()
		if err != nil {
			return draftResult{}, err
		}
		return a.writeDraft(ctx, kind, request)
	}, func(p *terminal.Printer, draft draftResult) {
		p.Line("Wrote %s", p.In(terminal.Strong, draft.Path))
		showNext(p, "fill it in, then run `"+draft.Next+"`")
	})
}

// writeDraft asks again while the path is that of a file which the Hub has not heard of.
func (a *app) writeDraft(ctx context.Context, kind document.Kind, request client.Request) (draftResult, error) {
	for taken := ""; ; {
		draft, err := call[plan.Draft](ctx, a, request)
		if err != nil {
			return draftResult{}, err
		}
		if err = a.planFiles().Create(draft.File); !errors.Is(err, fs.ErrExist) || draft.Path == taken {
			return draftResult{Key: draft.Key, Path: draft.Path, Next: kind.Command(draft.Path)}, err
		}
		taken = draft.Path
	}
}

// showing is [runs] for a command that shows the document at the path that locate returns.
func showing[T any](a *app, cmd *cobra.Command, locate func(args []string) string, show func(*terminal.Printer, T)) *cobra.Command {
	var request plan.ShowRequest
	cmd.Flags().Int32Var(&request.Revision, "revision", 0, "show this revision of its text (default: the latest)")
	cmd.Flags().BoolVar(&request.Diff, "diff", false, "show how that differs from the revision before")
	return runs(a, cmd, func(ctx context.Context, args []string) (T, error) {
		return call[T](ctx, a, client.Get(locate(args), request))
	}, show)
}

// under returns a function that gives the path of the resource which a command's argument names.
func under(collection string) func(args []string) string {
	return func(args []string) string { return collection + client.Segment(args[0]) }
}
