package markdown

import "strings"

// Fenced returns text as a block of code that nothing in it can close.
func Fenced(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}

// Quoted returns text as a block quote, so that its headings cannot pass for those of the page around it.
func Quoted(text string) string {
	return "> " + strings.NewReplacer("\r\n", "\n> ", "\n", "\n> ", "\r", "\n> ").Replace(text)
}
