package cli

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
)

// Annotations from which meta schema learns what a flag's type does not say.
const (
	enumAnnotation     = "enum"
	requiredAnnotation = "required"
)

// flagValue is a flag whose text is handed to a function.
type flagValue struct {
	kind string
	text string
	set  func(string) error
}

func (v *flagValue) Type() string   { return v.kind }
func (v *flagValue) String() string { return v.text }

func (v *flagValue) Set(text string) error {
	v.text = text
	return v.set(text)
}

// givenIn returns a function that gives the text of a flag, or "" if there is no such flag.
func givenIn(flags *pflag.FlagSet) func(name string) string {
	return func(name string) string {
		if flag := flags.Lookup(name); flag != nil {
			return flag.Value.String()
		}
		return ""
	}
}

// requires marks flags that must be given, unless --stdin brings the payload.
func requires(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		flag := cmd.Flags().Lookup(name)
		flag.Annotations = map[string][]string{requiredAnnotation: nil}
		flag.Usage += " (required)"
	}
}

func choiceFlag[T ~string](cmd *cobra.Command, flags *pflag.FlagSet, target *T, name, shorthand, about string, choices ...T) {
	values := domain.Map(choices, func(choice T) string { return string(choice) })
	value := &flagValue{kind: "string", set: func(text string) error {
		*target = T(text)
		return checkChoice(text, values)
	}}
	flags.VarP(value, name, shorthand, about+": "+strings.Join(values, ", "))
	offer(cmd, flags.Lookup(name), values)
}

func checkChoice(text string, values []string) error {
	if !slices.Contains(values, text) {
		return errors.New("use one of " + strings.Join(values, ", "))
	}
	return nil
}

// offer makes values the flag's completions and its enum.
func offer(cmd *cobra.Command, flag *pflag.Flag, values []string) {
	flag.Annotations = map[string][]string{enumAnnotation: values}
	// It fails only for a flag that is unknown or has completions already.
	_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func priorityFlag(cmd *cobra.Command, set func(int32), about string) {
	cmd.Flags().VarP(&flagValue{kind: "int", set: func(text string) error {
		priority, err := task.ParsePriority(text)
		if err != nil {
			return errors.New("use 0, which is claimed first, to 4")
		}
		set(priority)
		return nil
	}}, "priority", "p", about)
	offer(cmd, cmd.Flags().Lookup("priority"), []string{"0", "1", "2", "3", "4"})
}

// optionalText is a flag for which "" differs from not being given.
func optionalText(cmd *cobra.Command, target **string, name, about string) {
	cmd.Flags().Var(&flagValue{kind: "string", set: func(text string) error {
		*target = &text
		return nil
	}}, name, about)
}

// optionalSwitch is a flag for which false differs from not being given.
func optionalSwitch(cmd *cobra.Command, target **bool, name, about string) {
	cmd.Flags().VarPF(&flagValue{kind: "bool", set: func(text string) error {
		isOn, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("use true or false")
		}
		*target = &isOn
		return nil
	}}, name, "", about).NoOptDefVal = "true"
}

func optionalNumber(cmd *cobra.Command, target **int32, name, about string) {
	cmd.Flags().Var(&flagValue{kind: "int", set: func(text string) error {
		number, err := strconv.ParseInt(text, 10, 32)
		if err != nil {
			return errors.New("give a whole number")
		}
		*target = new(int32(number))
		return nil
	}}, name, about)
}

func durationFlag(cmd *cobra.Command, target *time.Duration, name, about string) {
	cmd.Flags().Var(&flagValue{kind: "duration", set: func(text string) (err error) {
		if *target, err = time.ParseDuration(text); err != nil || *target <= 0 {
			return errors.New("give a time with its unit, such as 90s or 10m")
		}
		return nil
	}}, name, about)
}

// repeatedFlag hands each use of a flag to add.
func repeatedFlag(cmd *cobra.Command, name, shorthand, about string, add func(string)) {
	cmd.Flags().VarP(&flagValue{kind: "stringArray", set: func(text string) error {
		add(text)
		return nil
	}}, name, shorthand, about)
}

// messageFlag joins each --message into one, a line each.
func messageFlag(cmd *cobra.Command, target *string, about string) {
	repeatedFlag(cmd, "message", "m", about+"; repeat it for more lines of `TEXT`", func(line string) {
		*target = strings.TrimPrefix(*target+"\n"+line, "\n")
	})
}

func pageFlags(cmd *cobra.Command, page *domain.Page) {
	cmd.Flags().IntVar(&page.Limit, "limit", 0, "the most items to list, up to 500 (default 50)")
	cmd.Flags().StringVar(&page.Cursor, "cursor", "", "carry on from the page that gave this `CURSOR`")
}
