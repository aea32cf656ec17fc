package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Output is what becomes of what a command prints. The values are in order: each hides more than the one before.
type Output int

// The fates of output.
const (
	// Shown reaches whoever ran the script, whole.
	Shown Output = iota
	// Hidden is cut, logged or thrown away.
	Hidden
	// Tested is read by another command.
	Tested
)

// Command is one simple command of a script.
type Command struct {
	// Words are the program and its arguments. They may hold [Unknown].
	Words []string
	// Dir is where it runs, from where the script began.
	Dir    string
	Output Output
}

// Commands returns all that a script may run, in the order in which it has them.
func Commands(script string) []Command {
	file := parse(script)
	if file == nil {
		return nil
	}
	w := newWalker(script)
	w.visit(file, Shown)
	return w.commands
}

// Without returns a script less some words of its commands. kept returns those of a command that stay, by position. With none left, it becomes `true`.
func Without(script string, kept func(Command) []bool) string {
	return rewrite(script, func(file *syntax.File) (isChanged bool) {
		w := newWalker(script)
		w.visit(file, Shown)
		for i, call := range w.calls {
			var args []*syntax.Word
			for position, stays := range kept(w.commands[i]) {
				if stays {
					args = append(args, call.Args[position])
				}
			}
			isChanged = isChanged || len(args) < len(call.Args)
			if call.Args = args; len(args) == 0 {
				call.Args = []*syntax.Word{literal("true")}
			}
		}
		return isChanged
	})
}

// Uncut returns a script in which `| tail` passes everything on, wherever no other command reads what it prints.
func Uncut(script string) string {
	return rewrite(script, func(file *syntax.File) (isChanged bool) {
		w := newWalker(script)
		w.visit(file, Shown)
		for _, call := range w.tails {
			call.Args, isChanged = []*syntax.Word{literal("cat")}, true
		}
		return isChanged
	})
}

type walker struct {
	script    string
	dir       string
	variables map[string]string
	// calls has the node of each of commands.
	commands []Command
	calls    []*syntax.CallExpr
	// tails end pipes whose output is shown.
	tails []*syntax.CallExpr
}

func newWalker(script string) *walker {
	return &walker{script: script, dir: ".", variables: map[string]string{"PWD": "."}}
}

func (w *walker) visit(root syntax.Node, output Output) {
	syntax.Walk(root, func(node syntax.Node) bool {
		if pipe := pipeOf(node); pipe != nil {
			w.visitPipe(pipe, output)
			return false
		}
		switch node := node.(type) {
		case *syntax.Stmt:
			if redirected := w.redirected(node); redirected > output && node.Cmd != nil {
				w.visit(node.Cmd, redirected)
				return false
			}
		case *syntax.CmdSubst:
			return w.visitApart(node.Stmts, Tested)
		case *syntax.ProcSubst:
			return w.visitApart(node.Stmts, Tested)
		case *syntax.Subshell:
			return w.visitApart(node.Stmts, output)
		case *syntax.FuncDecl:
			// What becomes of its output is up to each caller.
			tails := len(w.tails)
			w.visit(node.Body, output)
			w.tails = w.tails[:tails]
			return false
		case *syntax.CallExpr:
			w.add(node, output)
		default:
			w.noteVariable(node)
		}
		return true
	})
}

// visitApart visits statements that run in a shell of their own. It returns false, as there is nothing left below them.
func (w *walker) visitApart(statements []*syntax.Stmt, output Output) bool {
	dir := w.dir
	for _, statement := range statements {
		w.visit(statement, output)
	}
	w.dir = dir
	return false
}

func (w *walker) visitPipe(pipe *syntax.BinaryCmd, output Output) {
	last, upstream := max(output, w.redirected(pipe.Y)), Tested
	switch programOf(pipe.Y) {
	case "tee", "cat":
		upstream = last
	case "tail":
		if call, isCall := pipe.Y.Cmd.(*syntax.CallExpr); isCall && last == Shown {
			w.tails = append(w.tails, call)
		}
		upstream = max(last, Hidden)
	case "head":
		upstream = max(last, Hidden)
	}
	w.visitApart([]*syntax.Stmt{pipe.X}, upstream)
	w.visitApart([]*syntax.Stmt{pipe.Y}, output)
}

// redirected takes a file that the script names a second time to be read back.
func (w *walker) redirected(statement *syntax.Stmt) Output {
	for _, redirect := range statement.Redirs {
		isOutput := slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll}, redirect.Op)
		if !isOutput || (redirect.N != nil && redirect.N.Value != "1") {
			continue
		}
		file := w.script[redirect.Word.Pos().Offset():redirect.Word.End().Offset()]
		if file != "/dev/null" && strings.Count(w.script, file) > 1 {
			return Tested
		}
		return Hidden
	}
	return Shown
}

func (w *walker) noteVariable(node syntax.Node) {
	switch node := node.(type) {
	case *syntax.Assign:
		if node.Name != nil && node.Value != nil {
			w.variables[node.Name.Value] = textOf(node.Value.Parts, w.variables)
		}
	case *syntax.WordIter:
		if len(node.Items) > 0 {
			w.variables[node.Name.Value] = textOf(node.Items[0].Parts, w.variables)
		}
	}
}

func (w *walker) add(call *syntax.CallExpr, output Output) {
	words := wordsOf(call, w.variables)
	if len(words) == 0 {
		return
	}
	w.commands, w.calls = append(w.commands, Command{Words: words, Dir: w.dir, Output: output}), append(w.calls, call)
	if folder := words[len(words)-1]; words[0] == "cd" && len(words) > 1 && !strings.Contains(folder, Unknown) && !path.IsAbs(folder) {
		w.dir = path.Join(w.dir, folder)
	}
}

func wordsOf(call *syntax.CallExpr, variables map[string]string) []string {
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i] = textOf(word.Parts, variables)
	}
	return words
}
