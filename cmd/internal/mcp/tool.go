package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// SessionProperty is the input by which a subagent names a session of its own. Every tool takes it.
const SessionProperty = "session"

// Tool is one command, or with no Command, any.
type Tool struct {
	Name, Description string
	Command           []string
	Input             *huma.Schema
	// Argument is the property that is the command's positional argument. The others are flags, unless they go to --stdin.
	Argument   string
	TakesStdin bool
	IsReadOnly bool
}

// AnyCommand is the tool for all that has none of its own.
func AnyCommand() Tool {
	return Tool{
		Name: "run", Description: `Run any other sinaris command, such as ["task","release"]. ["meta","list"] lists them; add "--help" to one for its flags`,
		Input: &huma.Schema{Type: huma.TypeObject, Required: []string{"args"}, Properties: map[string]*huma.Schema{
			"args":          {Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString}, Description: "the words after sinaris; no shell reads them"},
			"stdin":         {Type: huma.TypeString, Description: "JSON, for a command given --stdin"},
			SessionProperty: {Type: huma.TypeString, Description: "only for a subagent: the alias that it registered"},
		}},
	}
}

func (t Tool) call(input json.RawMessage) (call Call) {
	properties := map[string]json.RawMessage{}
	if len(input) > 0 && json.Unmarshal(input, &properties) != nil {
		return Call{Mistake: errors.New("the input is not a JSON object")}
	}
	session := flagsFor(SessionProperty, properties[SessionProperty])
	delete(properties, SessionProperty)
	switch {
	case t.Command == nil:
		call = callOfWords(input)
	case t.TakesStdin:
		call.Args = append(slices.Clone(t.Command), "--stdin")
		call.Stdin, call.Mistake = json.Marshal(properties)
	default:
		call.Args = t.commandLine(properties)
	}
	call.Args = append(session, call.Args...)
	return call
}

func callOfWords(input json.RawMessage) Call {
	var given struct {
		Args  []string
		Stdin json.RawMessage
	}
	if json.Unmarshal(input, &given) != nil || len(given.Args) == 0 {
		return Call{Mistake: errors.New(`args must be a list of words, such as ["task","release"]`)}
	}
	if given.Args[0] == "sinaris" {
		given.Args = given.Args[1:]
	}
	return Call{Args: given.Args, Stdin: []byte(textOf(given.Stdin))}
}

// commandLine leaves it to the command to refuse a property that it does not have.
func (t Tool) commandLine(properties map[string]json.RawMessage) []string {
	args := slices.Clone(t.Command)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if name != t.Argument {
			args = append(args, flagsFor(name, properties[name])...)
		}
	}
	if argument := textOf(properties[t.Argument]); argument != "" {
		args = append(args, "--", argument)
	}
	return args
}

// flagsFor joins each value to its flag, so that no value is ever read as another flag.
func flagsFor(property string, value json.RawMessage) (flags []string) {
	var values []json.RawMessage
	if json.Unmarshal(value, &values) != nil {
		values = []json.RawMessage{value}
	}
	for _, one := range values {
		if text := textOf(one); text != "" {
			flags = append(flags, fmt.Sprintf("--%s=%s", strings.ReplaceAll(property, "_", "-"), text))
		}
	}
	return flags
}

// textOf returns a string's content, "" for null, and any other value as it is written.
func textOf(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}
