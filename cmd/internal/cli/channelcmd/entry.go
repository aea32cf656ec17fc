package channelcmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Entry returns `sinaris entry`.
func Entry(a *app.App) *cobra.Command {
	return app.Group("entry", "Write, read and wait for the entries of a channel",
		"sinaris entry append T-12 --body \"@reviewer is this the right cache?\"\nsinaris entry wait T-12 --timeout 10m",
		EntryAppend(a), entryList(a), entrySearch(a), entryWait(a), entryMark(a), entryErase(a))
}

func asFlag(cmd *cobra.Command, target *string) {
	cmd.Flags().StringVar(target, "as", "", "act as this `NAME`: a role that you hold, or a service that you registered")
}

func jsonFlag(cmd *cobra.Command, target *json.RawMessage, name, about string) {
	cmd.Flags().Var(&app.Flag{Kind: "string", Parse: func(text string) error {
		*target = json.RawMessage(text)
		if !json.Valid(*target) {
			return errors.New("it is not JSON")
		}
		return nil
	}}, name, about)
}

// EntryAppend returns `sinaris entry append`.
func EntryAppend(a *app.App) *cobra.Command {
	var request channel.AppendRequest
	var unless channel.Filter
	cmd := app.Command("append CHANNEL", `Add an entry to a channel

CHANNEL may be a subject such as T-12, or @NAME to write to a participant. In the body, @NAME mentions one.`,
		`sinaris entry append T-12 --body "The cache is stale after a rename"
sinaris entry append T-12 --parent 4 --type review.ruling --unless-type review.ruling --body "Keep it"
sinaris entry append T-12 --type sinaris.published --ref gh:owner/repo#12 --body "Labelled it blocked"`)
	cmd.Flags().StringVar(&request.Body, "body", "", "what to say, as Markdown")
	cmd.Flags().StringVar(&request.ID, "id", "", "its `UUID`; sending the same entry under it again changes nothing")
	cmd.Flags().StringVar(&request.Type, "type", "", "such as review.ruling (default sinaris.message)")
	cmd.Flags().Int64Var(&request.Parent, "parent", 0, "the `SEQ` that it answers")
	jsonFlag(cmd, &request.Data, "data", "any `JSON` to go with it")
	cmd.Flags().StringArrayVar(&request.Tags, "tag", nil, "a `TAG`; repeatable")
	cmd.Flags().StringArrayVar(&request.Refs, "ref", nil, "a `REFERENCE`, such as gh:owner/repo#12; repeatable")
	cmd.Flags().StringArrayVar(&unless.Types, "unless-type", nil, "refuse if the channel, or with --parent the thread, has this `TYPE`; repeatable")
	cmd.Flags().Int64Var(&unless.After, "unless-after", 0, "refuse if there is a message after this `SEQ`")
	asFlag(cmd, &request.As)
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (channel.EntryResult, error) {
		if unless.Types != nil || unless.After != 0 {
			unless.Thread, unless.Messages = request.Parent, true
			request.Unless = &unless
		}
		return ops.EntryAppend.Call(ctx, a.Hub, args[0], request)
	}, showEntry)
}

// onEntry gives cmd its work: one operation on the entry that its arguments name.
func onEntry[R any](a *app.App, cmd *cobra.Command, op ops.ByEntryBody[R, channel.EntryResult], request func() R) *cobra.Command {
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (channel.EntryResult, error) {
		seq, err := strconv.ParseUint(strings.TrimPrefix(args[1], "#"), 10, 63)
		if err != nil {
			return channel.EntryResult{}, app.Usage(cmd, "SEQ cannot be %q: give the entry's number", args[1])
		}
		return op.Call(ctx, a.Hub, args[0], int64(seq), request())
	}, showEntry)
}

func entryMark(a *app.App) *cobra.Command {
	var request channel.MarkRequest
	cmd := app.Command("update CHANNEL SEQ", "Edit, retract, tag or pin an entry\n\nThe entry stays as it was written. Each change is a new entry.",
		"sinaris entry update T-12 4 --pin --tag decided\nsinaris entry update T-12 5 --body \"I meant the other cache\"")
	cmd.Flags().StringVar(&request.Body, "body", "", "what it should say now; only its author may")
	cmd.Flags().BoolVar(&request.Retract, "retract", false, "withdraw it; only its author may")
	cmd.Flags().StringArrayVar(&request.Tag, "tag", nil, "a `TAG` to add; repeatable")
	cmd.Flags().StringArrayVar(&request.Untag, "untag", nil, "a `TAG` to remove; repeatable")
	pins := cmd.Flags().Bool("pin", false, "pin it; --pin=false unpins it")
	asFlag(cmd, &request.As)
	a.TakesStdin(cmd, &request)
	return onEntry(a, cmd, ops.EntryMark, func() channel.MarkRequest {
		if cmd.Flags().Changed("pin") {
			request.Pinned = pins
		}
		return request
	})
}

func entryErase(a *app.App) *cobra.Command {
	var request channel.EraseRequest
	cmd := app.Command("erase CHANNEL SEQ", "Blank an entry that leaked a secret, for good\n\nOnly an admin may. The erasure is recorded.",
		`sinaris entry erase T-12 7 --reason "It held a token"`)
	cmd.Flags().StringVar(&request.Reason, "reason", "", "why; it is recorded")
	a.TakesStdin(cmd, &request)
	return onEntry(a, cmd, ops.EntryErase, func() channel.EraseRequest { return request })
}

func showEntry(p *terminal.Printer, result channel.EntryResult) {
	showEntries(p, "", []channel.Entry{result.Entry})
}

func showEntries(p *terminal.Printer, indent string, entries []channel.Entry) {
	for _, e := range entries {
		p.Line("%s#%s %s  %s", indent, e.Seq, p.In(terminal.Strong, e.Author.Name), p.In(terminal.Faint, strings.Join(entryFacts(e), "  ")))
		if text := e.Text(); text != "" {
			p.Block(indent+"  ", text)
		}
		for _, ref := range e.Refs {
			p.Line("%s  %s", indent, p.In(terminal.Faint, referenceText(ref)))
		}
		if e.Data != nil && e.IsMessage() && e.Type != channel.StateType {
			p.Line("%s  %s", indent, p.In(terminal.Faint, string(e.Data)))
		}
	}
}

func entryFacts(e channel.Entry) []string {
	facts := []string{render.Time(e.RecordedAt)}
	if e.Type != channel.MessageType {
		facts = append(facts, e.Type)
	}
	if e.Parent != 0 {
		facts = append(facts, fmt.Sprint("re #", e.Parent))
	}
	if e.Edit != "" {
		facts = append(facts, "edited")
	}
	if e.Pinned {
		facts = append(facts, "pinned")
	}
	return append(facts, domain.Map(e.Tags, func(tag string) string { return "+" + tag })...)
}
