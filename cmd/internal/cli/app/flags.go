package app

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
)

// Annotations from which meta schema learns what a flag's type does not say.
const (
	enumAnnotation     = "enum"
	requiredAnnotation = "required"
)

// Flag is a flag's value whose text is handed to a function.
type Flag struct {
	// Kind is its type, as pflag names them.
	Kind  string
	Parse func(text string) error
	text  string
}

// Type is for [pflag.Value].
func (f *Flag) Type() string { return f.Kind }

func (f *Flag) String() string { return f.text }

// Set is for [pflag.Value].
func (f *Flag) Set(text string) error {
	f.text = text
	return f.Parse(text)
}

// FlagText returns the text of a flag, or "" if there is no such flag.
func FlagText(flags *pflag.FlagSet, name string) string {
	if flag := flags.Lookup(name); flag != nil {
		return flag.Value.String()
	}
	return ""
}

// IsRequired reports whether a flag must be given, unless --stdin brings the payload.
func IsRequired(flag *pflag.Flag) bool {
	_, isRequired := flag.Annotations[requiredAnnotation]
	return isRequired
}

// ChoicesOf returns the values that a flag is limited to, if it is.
func ChoicesOf(flag *pflag.Flag) []string {
	return flag.Annotations[enumAnnotation]
}

// Texts returns some values as plain strings.
func Texts[T ~string](values []T) []string {
	return domain.Map(values, func(value T) string { return string(value) })
}

// CheckFlags adds the flags of a command that runs checks.
func CheckFlags(cmd *cobra.Command, options *work.CheckOptions) {
	DurationFlag(cmd, &options.Limit, "timeout", "how long each check may run (default 10m)")
	cmd.Flags().BoolVar(&options.Trust, "trust-checks", false, "run checks that are only on the Hub, now and later on this machine; only a person may")
}

// Requires marks flags that must be given, unless --stdin brings the payload.
func Requires(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		flag := cmd.Flags().Lookup(name)
		flag.Annotations = map[string][]string{requiredAnnotation: nil}
		flag.Usage += " (required)"
	}
}

// ChoiceFlag adds a flag that takes one of some values.
func ChoiceFlag[T ~string](cmd *cobra.Command, flags *pflag.FlagSet, target *T, name, shorthand, about string, choices ...T) {
	values := domain.Map(choices, func(choice T) string { return string(choice) })
	value := &Flag{Kind: "string", Parse: func(text string) error {
		*target = T(text)
		return CheckChoice(text, values)
	}}
	flags.VarP(value, name, shorthand, about+": "+strings.Join(values, ", "))
	OfferChoices(cmd, flags.Lookup(name), values)
}

// CheckChoice refuses text that is none of the values.
func CheckChoice(text string, values []string) error {
	if !slices.Contains(values, text) {
		return errors.New("use one of " + strings.Join(values, ", "))
	}
	return nil
}

// OfferChoices makes values the flag's completions and its enum.
func OfferChoices(cmd *cobra.Command, flag *pflag.Flag, values []string) {
	flag.Annotations = map[string][]string{enumAnnotation: values}
	// It fails only for a flag that is unknown or has completions already.
	_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// OptionalText is a flag for which "" differs from not being given.
func OptionalText(cmd *cobra.Command, target **string, name, about string) {
	cmd.Flags().Var(&Flag{Kind: "string", Parse: func(text string) error {
		*target = &text
		return nil
	}}, name, about)
}

// OptionalSwitch is a flag for which false differs from not being given.
func OptionalSwitch(cmd *cobra.Command, target **bool, name, about string) {
	cmd.Flags().VarPF(&Flag{Kind: "bool", Parse: func(text string) error {
		isOn, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("use true or false")
		}
		*target = &isOn
		return nil
	}}, name, "", about).NoOptDefVal = "true"
}

// OptionalNumber adds a flag for which 0 differs from not being given.
func OptionalNumber(cmd *cobra.Command, target **int32, name, about string) {
	cmd.Flags().Var(&Flag{Kind: "int", Parse: func(text string) error {
		number, err := strconv.ParseInt(text, 10, 32)
		if err != nil {
			return errors.New("give a whole number")
		}
		*target = new(int32(number))
		return nil
	}}, name, about)
}

// DurationFlag adds a flag that takes a time above 0.
func DurationFlag(cmd *cobra.Command, target *time.Duration, name, about string) {
	cmd.Flags().Var(&Flag{Kind: "duration", Parse: func(text string) (err error) {
		if *target, err = time.ParseDuration(text); err != nil || *target <= 0 {
			return errors.New("give a time with its unit, such as 90s or 10m")
		}
		return nil
	}}, name, about)
}

// RepeatedFlag hands each use of a flag to add.
func RepeatedFlag(cmd *cobra.Command, name, shorthand, about string, add func(string)) {
	cmd.Flags().VarP(&Flag{Kind: "stringArray", Parse: func(text string) error {
		add(text)
		return nil
	}}, name, shorthand, about)
}

// MessageFlag joins each --message into one, a line each.
func MessageFlag(cmd *cobra.Command, target *string, about string) {
	RepeatedFlag(cmd, "message", "m", about+"; repeat it for more lines of `TEXT`", func(line string) {
		*target = strings.TrimPrefix(*target+"\n"+line, "\n")
	})
}

// PageFlags adds --limit and --cursor.
func PageFlags(cmd *cobra.Command, page *domain.Page) {
	cmd.Flags().IntVar(&page.Limit, "limit", 0, "the most items to list, up to 500 (default 50)")
	cmd.Flags().StringVar(&page.Cursor, "cursor", "", "carry on from the page that gave this `CURSOR`")
}
