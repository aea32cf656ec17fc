package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/knowledge"
	taskdiagnosis "github.com/sinaris/sinaris/domain/task/diagnosis"
)

func (a *app) whyCommand() *cobra.Command {
	cmd := command("why [ID]", `Say what a task, phase, milestone, proposal or session waits for; or, given a path, what shaped that file

For a task it gives every reason that it is not ready, down to the root blockers.
For a file or folder it gives the tasks that changed it, and their designs, proposals and decisions.`,
		"sinaris why T-12\nsinaris why PH-2\nsinaris why builder\nsinaris why src/parse.go")
	reference := cmd.Flags().String("task", "", "the `TASK`, in place of the argument")
	return a.acts(cmd, func(ctx context.Context, args []string) error {
		if err := takeArgument(cmd, reference, args); err != nil {
			return err
		}
		if *reference == "" {
			return usage(cmd, "the task is missing: name one, such as T-12, or a path")
		}
		// An id or an alias wins over a file of that name, which ./NAME then names.
		var notAnID error
		if !strings.Contains(*reference, "/") && *reference != "." {
			why, err := call[taskdiagnosis.Explanation](ctx, a, client.Get("/why"+client.Segment(*reference), nil))
			if err == nil {
				return answer(a, why, showWhy)
			}
			if notAnID = err; domain.CodeOf(err) != domain.NotFound || len(args) == 0 {
				return err
			}
		}
		return a.whyPath(ctx, a.pathInCheckout(*reference), notAnID)
	})
}

func (a *app) whyPath(ctx context.Context, path string, notAnID error) error {
	origin, err := call[knowledge.Origin](ctx, a, client.Get("/origin", knowledge.OriginRequest{Path: path}))
	if err != nil {
		return cmp.Or(notAnID, err)
	}
	if _, err := os.Lstat(filepath.Join(a.checkout.Root, path)); err != nil && len(origin.Items) == 0 {
		return cmp.Or[error](notAnID, domain.Errorf(domain.NotFound, "there is no %s, and no task has changed it", path).Next("check the path"))
	}
	return answer(a, origin, showOrigin)
}

// pathInCheckout reads a path as from the working folder; or, if only then is there such a file, as from the checkout's root.
func (a *app) pathInCheckout(typed string) string {
	full := typed
	if !filepath.IsAbs(typed) {
		full, _ = filepath.Abs(filepath.Join(a.dir, typed)) // The working folder was found when the command was prepared.
		_, notHere := os.Lstat(full)
		if _, notAtRoot := os.Lstat(filepath.Join(a.checkout.Root, typed)); notHere != nil && notAtRoot == nil {
			full = filepath.Join(a.checkout.Root, typed)
		}
	}
	if relative, err := filepath.Rel(a.checkout.Root, full); err == nil {
		return filepath.ToSlash(relative)
	}
	return typed
}

func showOrigin(p *terminal.Printer, origin knowledge.Origin) {
	p.Line("%s.", origin.Summary)
	var rows []terminal.Row
	for _, cause := range origin.Items {
		note := cause.Status
		if len(cause.Via) > 0 {
			note = "behind " + strings.Join(cause.Via, ", ")
		}
		rows = append(
			rows,
			terminal.Row{"", cause.Kind, p.In(terminal.Strong, cause.ID), cause.At.Format(time.DateOnly), p.In(terminal.Faint, note), domain.OneLine(cause.Title)},
		)
		if cause.Kind == knowledge.Decision {
			rows = append(rows, terminal.Row{"", "", "", "", p.In(terminal.Faint, "answer"), domain.OneLine(cause.Excerpt)})
		}
	}
	p.Table(nil, rows)
}

func showWhy(p *terminal.Printer, why taskdiagnosis.Explanation) {
	if len(why.Reasons) == 0 {
		p.Line("%s.", why.Summary)
		return
	}
	p.Line("%s:", why.Summary)
	for _, reason := range why.Reasons {
		p.Line("  - %s", reason.Message)
		if reason.Root {
			p.Line("    %s %s", p.In(terminal.Faint, "next:"), reason.Hint)
		}
	}
	if why.Omitted > 0 {
		p.Line("  and %s more, further off", why.Omitted)
	}
}
