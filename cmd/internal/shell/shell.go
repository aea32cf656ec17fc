// Package shell reads and rewrites shell commands. It runs nothing.
//
// A script that cannot be parsed has no commands and is never rewritten, so that the shell itself says what is wrong with it.
package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Unknown stands in a word for a part that is known only once the script runs.
const Unknown = "\x00"

// parse also takes what only bash does, since that is the sh of macOS. It returns nil if neither can read the script.
func parse(script string) *syntax.File {
	for _, language := range []syntax.LangVariant{syntax.LangPOSIX, syntax.LangBash} {
		if file, err := syntax.NewParser(syntax.Variant(language)).Parse(strings.NewReader(script), ""); err == nil {
			return file
		}
	}
	return nil
}

// rewrite returns a script as it was written, unless edit reports that it has changed something.
func rewrite(script string, edit func(*syntax.File) (isChanged bool)) string {
	file := parse(script)
	if file == nil || !edit(file) {
		return script
	}
	var printed strings.Builder
	if syntax.NewPrinter(syntax.Minify(true)).Print(&printed, file) != nil {
		return script
	}
	return strings.TrimSuffix(printed.String(), "\n")
}

// textOf returns a word without its quotes, and with the variables that are known filled in.
func textOf(parts []syntax.WordPart, variables map[string]string) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(strings.ReplaceAll(part.Value, `\ `, " "))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(textOf(part.Parts, variables))
		case *syntax.ParamExp:
			text.WriteString(valueOf(part, variables))
		default:
			text.WriteString(Unknown)
		}
	}
	return text.String()
}

func valueOf(parameter *syntax.ParamExp, variables map[string]string) string {
	if parameter.Param == nil {
		return Unknown
	}
	if value, isKnown := variables[parameter.Param.Value]; isKnown {
		return value
	}
	if fallback := parameter.Exp; fallback != nil && fallback.Word != nil && (fallback.Op == syntax.DefaultUnset || fallback.Op == syntax.DefaultUnsetOrNull) {
		return textOf(fallback.Word.Parts, variables)
	}
	return Unknown
}

// programOf returns the name of the program that a statement runs, or "" if it is no simple command.
func programOf(statement *syntax.Stmt) string {
	if call, isCall := statement.Cmd.(*syntax.CallExpr); isCall && len(call.Args) > 0 {
		return path.Base(textOf(call.Args[0].Parts, nil))
	}
	return ""
}

// pipeOf returns nil if a node is no pipe. The last command of a longer one is its Y.
func pipeOf(node syntax.Node) *syntax.BinaryCmd {
	if pipe, isBinary := node.(*syntax.BinaryCmd); isBinary && (pipe.Op == syntax.Pipe || pipe.Op == syntax.PipeAll) {
		return pipe
	}
	return nil
}

// IsShell reports whether a program, by its name, runs shell scripts.
func IsShell(program string) bool {
	switch program {
	case "sh", "bash", "dash", "zsh", "ksh":
		return true
	}
	return false
}

// ScriptArgument returns where the script is among the words of a command such as `bash -ec SCRIPT`, or 0 if it is not one.
func ScriptArgument(words []string) int {
	if len(words) == 0 || !IsShell(path.Base(words[0])) {
		return 0
	}
	for i := 1; i < len(words)-1; i++ {
		if flag := words[i]; strings.HasPrefix(flag, "-") && !strings.HasPrefix(flag, "--") && strings.HasSuffix(flag, "c") {
			return i + 1
		}
	}
	return 0
}

func literal(text string) *syntax.Word {
	return &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: text}}}
}
