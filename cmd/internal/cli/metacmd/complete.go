package metacmd

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain/knowledge"
	"github.com/sinaris/sinaris/handlers/ops"
)

// completionTimeout is how long a shell may be kept waiting.
const completionTimeout = 2 * time.Second

// Completion returns `sinaris completion`.
func Completion(*app.App) *cobra.Command {
	cmd := app.Command("completion SHELL", "Print a script that completes commands, flags and ids\n\nIt is a script whatever --format says.",
		`source <(sinaris completion bash)
sinaris completion zsh > "${fpath[1]}/_sinaris"
sinaris completion fish > ~/.config/fish/completions/sinaris.fish`)
	app.FirstArgumentIs(cmd, "bash", "zsh", "fish")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch root, out := cmd.Root(), cmd.OutOrStdout(); args[0] {
		case "bash":
			return root.GenBashCompletionV2(out, true)
		case "zsh":
			return root.GenZshCompletion(out)
		default:
			return root.GenFishCompletion(out, true)
		}
	}
	return cmd
}

// CompleteIDs has each argument and flag, of cmd and all below it, offer what its placeholder names: TASK offers tasks.
func CompleteIDs(a *app.App, cmd *cobra.Command) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		placeholder, _ := pflag.UnquoteUsage(flag)
		if kind, isID := nounOf(cmd, placeholder); isID {
			// It fails only for a flag that has completions already.
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
				return idsLike(a, cmd, kind, typed), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
			})
		}
	})
	if otherwise, arguments := cmd.ValidArgsFunction, app.ArgumentsOf(cmd); otherwise != nil && len(arguments) > 0 {
		cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			next := arguments[min(len(args), len(arguments)-1)]
			if kind, isID := nounOf(cmd, next.Name); isID && (len(args) < len(arguments) || next.Repeated) {
				return idsLike(a, cmd, kind, typed), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
			}
			return otherwise(cmd, args, typed)
		}
	}
	for _, below := range cmd.Commands() {
		CompleteIDs(a, below)
	}
}

// nounOf returns what a placeholder stands for. No noun is anything that has an id.
func nounOf(cmd *cobra.Command, placeholder string) (noun knowledge.Noun, isID bool) {
	switch {
	case placeholder == "ID" && cmd.Name() == "why":
		return "", true
	case placeholder == "ALIAS":
		return knowledge.SessionNoun, true
	case placeholder == "RUN" && cmd.Parent().Name() == "pipeline":
		return knowledge.PipelineRunNoun, true
	}
	for _, noun := range knowledge.Nouns() {
		if placeholder == strings.ToUpper(string(noun)) {
			return noun, true
		}
	}
	return "", false
}

// idsLike offers nothing when the Hub cannot be asked, since a shell has nowhere to show an error.
func idsLike(a *app.App, cmd *cobra.Command, kind knowledge.Noun, typed string) (ids []string) {
	ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
	defer cancel()
	if a.Prepare(cmd.Flags()) != nil {
		return nil
	}
	if kind == knowledge.ChannelNoun && strings.HasPrefix(strings.ToUpper(typed), "T-") {
		kind = knowledge.TaskNoun // Every task has a channel, though no one may have written in it yet.
	}
	found, _ := ops.KnowledgeFind.Call(ctx, a.Hub.WithoutSession(), knowledge.FindRequest{Text: typed, Kind: kind})
	for _, item := range found.Items {
		if strings.HasPrefix(strings.ToLower(item.ID), strings.ToLower(typed)) {
			ids = append(ids, cobra.CompletionWithDesc(terminal.Safe(item.ID), terminal.Safe(item.Title)))
		}
	}
	return ids
}
