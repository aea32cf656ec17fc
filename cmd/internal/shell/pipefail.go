package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// strictPipe is `LEFT | RIGHT` that fails if either does, for a shell with no pipefail. The left's status comes back through the descriptor STATUS,
// while the output goes round that through OUTPUT. Under `set -e` a left that fails reports nothing. 141 is SIGPIPE: the right has read enough.
// Each exit starts a line when it is printed, so that a here-document comes before the subshell's end.
const strictPipe = `(
	{ sinaris_left=$({
		{ (LEFT; exit) STATUS>&- OUTPUT>&-; echo $? >&STATUS; } | (RIGHT; exit) >&OUTPUT STATUS>&- OUTPUT>&-
	} STATUS>&1); } OUTPUT>&1
	sinaris_right=$?
	[ "$sinaris_right" = 0 ] || exit "$sinaris_right"
	[ "$sinaris_left" = 141 ] || exit "${sinaris_left:-1}"
)`

// WithPipefail returns a script in which a failure anywhere in a pipe fails that pipe, under any POSIX shell.
// A pipe that ends in grep or head keeps its last status: the first asks about the output, and both may stop reading early.
func WithPipefail(script string) string {
	if !strings.Contains(script, "|") {
		return script
	}
	status, output := freeDescriptors(script)
	p := pipeRewriter{template: strings.NewReplacer("STATUS", status, "OUTPUT", output).Replace(strictPipe)}
	return rewrite(script, func(file *syntax.File) bool {
		p.visit(file)
		return p.isChanged
	})
}

// freeDescriptors returns two that a script does not use. A POSIX shell need have none above 9.
func freeDescriptors(script string) (first, second string) {
	var free []string
	for number := 9; number > 2; number-- {
		digit := strconv.Itoa(number)
		if !strings.Contains(script, digit+">") && !strings.Contains(script, digit+"<") && !strings.Contains(script, "&"+digit) {
			free = append(free, digit)
		}
	}
	if len(free) < 2 {
		return "8", "9"
	}
	return free[0], free[1]
}

type pipeRewriter struct {
	template  string
	isChanged bool
}

func (p *pipeRewriter) visit(root syntax.Node) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			p.visitInnerScript(node)
		case *syntax.Stmt:
			if pipe := pipeOf(node.Cmd); pipe != nil {
				p.visitPipe(node, !slices.Contains([]string{"grep", "egrep", "fgrep", "rg", "head"}, programOf(pipe.Y)))
				return false
			}
		}
		return true
	})
}

func (p *pipeRewriter) visitPipe(statement *syntax.Stmt, isStrict bool) {
	pipe := pipeOf(statement.Cmd)
	if pipeOf(pipe.X.Cmd) != nil {
		p.visitPipe(pipe.X, isStrict)
	} else {
		p.visit(pipe.X)
	}
	p.visit(pipe.Y)
	if !isStrict {
		return
	}
	strict := parse(p.template).Stmts[0]
	syntax.Walk(strict, func(node syntax.Node) bool {
		if inner := pipeOf(node); inner != nil {
			inner.Op = pipe.Op
		}
		subshell, isSubshell := node.(*syntax.Subshell)
		if !isSubshell {
			return true
		}
		side, isSide := map[string]*syntax.Stmt{"LEFT": pipe.X, "RIGHT": pipe.Y}[programOf(subshell.Stmts[0])]
		if isSide {
			subshell.Stmts[0] = side
		}
		return !isSide
	})
	statement.Cmd, p.isChanged = strict.Cmd, true
}

// visitInnerScript rewrites the script of `sh -c SCRIPT`, if that is written out.
func (p *pipeRewriter) visitInnerScript(call *syntax.CallExpr) {
	words := wordsOf(call, nil)
	at := ScriptArgument(words)
	if at == 0 || strings.Contains(words[at], Unknown) {
		return
	}
	if _, isSingleQuoted := call.Args[at].Parts[0].(*syntax.SglQuoted); !isSingleQuoted && strings.ContainsAny(words[at], `\$`) {
		return // Its text depends on how the outer shell reads those.
	}
	if strict := WithPipefail(words[at]); strict != words[at] {
		call.Args[at], p.isChanged = literal("'"+strings.ReplaceAll(strict, "'", `'\''`)+"'"), true
	}
}
