package app

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
)

// groupAnnotation marks a command that only holds others.
const groupAnnotation = "group"

// IsGroup reports whether a command only holds others.
func IsGroup(cmd *cobra.Command) bool {
	return cmd.Annotations[groupAnnotation] != ""
}

// Command returns a command that does something. Its arguments are those that use spells out after its name:
// NAME is required, [NAME] is optional, and NAME... repeats. The first line of about is its summary.
func Command(use, about, examples string) *cobra.Command {
	short, _, _ := strings.Cut(about, "\n")
	return &cobra.Command{
		Use:               use,
		Short:             short,
		Long:              about,
		Example:           "  " + strings.ReplaceAll(examples, "\n", "\n  "),
		Args:              checkArguments,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
}

// Group returns a command that only holds others.
func Group(name, about, examples string, commands ...*cobra.Command) *cobra.Command {
	cmd := Command(name, about, examples)
	cmd.Annotations = map[string]string{groupAnnotation: "true"}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.AddCommand(commands...)
	return cmd
}

// Runs gives cmd its work: do gets the result, and show prints it as text. That includes the result of a [work.Failed] of the same type.
func Runs[T any](a *App, cmd *cobra.Command, do func(ctx context.Context, args []string) (T, error), show func(*terminal.Printer, T)) *cobra.Command {
	return a.RunsAndAnswers(cmd, func(ctx context.Context, args []string) error {
		data, err := do(ctx, args)
		if err != nil {
			return ShowFailed(err, show)
		}
		return Answer(a, data, show)
	})
}

// RunsAndAnswers is [Runs] for a command that prints its own answer.
func (a *App) RunsAndAnswers(cmd *cobra.Command, do func(ctx context.Context, args []string) error) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := a.Prepare(cmd.Flags()); err != nil {
			return err
		}
		if err := a.readPayload(cmd); err != nil {
			return err
		}
		return do(cmd.Context(), args)
	}
	return cmd
}

// Argument describes a positional argument.
type Argument struct {
	Name     string   `json:"name"`
	Required bool     `json:"required"`
	Repeated bool     `json:"repeated"`
	Enum     []string `json:"enum,omitempty"`
}

// ArgumentsOf returns the arguments that a command takes.
func ArgumentsOf(cmd *cobra.Command) []Argument {
	arguments := domain.Map(strings.Fields(cmd.Use)[1:], func(word string) Argument {
		return Argument{Name: strings.Trim(word, "[]."), Required: word[0] != '[', Repeated: strings.Contains(word, "...")}
	})
	if values := cmd.Annotations[enumAnnotation]; values != "" {
		arguments[0].Enum = strings.Fields(values)
	}
	return arguments
}

// FirstArgumentIs limits the first argument of cmd to some values. Any later one completes as a path.
func FirstArgumentIs(cmd *cobra.Command, values ...string) {
	cmd.Annotations = map[string]string{enumAnnotation: strings.Join(values, " ")}
	cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 0 {
			return values, cobra.ShellCompDirectiveNoFileComp
		}
		return nil, cobra.ShellCompDirectiveDefault
	}
}

func checkArguments(cmd *cobra.Command, args []string) error {
	expected := ArgumentsOf(cmd)
	for i, argument := range expected {
		if i >= len(args) && argument.Required {
			return Usage(cmd, "%s is missing", argument.Name)
		}
		if i < len(args) && argument.Required && args[i] == "" {
			return Usage(cmd, "%s is empty", argument.Name)
		}
		if i < len(args) && argument.Enum != nil {
			if err := CheckChoice(args[i], argument.Enum); err != nil {
				return Usage(cmd, "%s cannot be %q: %s", argument.Name, args[i], err)
			}
		}
	}
	if len(args) <= len(expected) || (len(expected) > 0 && expected[len(expected)-1].Repeated) {
		return nil
	}
	if !cmd.HasSubCommands() {
		return Usage(cmd, "%q is one argument too many; quote text that has spaces", args[len(expected)])
	}
	unknown := Usage(cmd, "%s has no command %q", cmd.CommandPath(), args[0])
	cmd.SuggestionsMinimumDistance = 2
	suggestions := cmd.SuggestionsFor(args[0])
	for _, below := range cmd.Commands() {
		if slices.Contains(below.SuggestFor, args[0]) { // Another word for it beats a near spelling.
			suggestions = []string{below.Name()}
		}
	}
	if len(suggestions) > 0 {
		unknown.Hint = "did you mean `" + cmd.CommandPath() + " " + suggestions[0] + "`?"
	}
	return unknown
}

// TaskArgument moves the task's argument, if there is one, to where --task goes.
func TaskArgument(cmd *cobra.Command, reference *string, args []string) error {
	// An empty one is a script's unset variable, and must not stand for whatever task is the default.
	if (len(args) > 0 && args[0] == "") || (cmd.Flags().Changed("task") && *reference == "") {
		return Usage(cmd, "the task's id is empty")
	}
	if len(args) == 0 {
		return nil
	}
	if *reference != "" && *reference != args[0] {
		return Usage(cmd, "two tasks are named: %s and %s", args[0], *reference)
	}
	*reference = args[0]
	return nil
}
