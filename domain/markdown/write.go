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

// Plain returns text as one line that reads as it was written, even in a heading or a table's cell.
func Plain(text string) string {
	var escaped strings.Builder
	for _, r := range strings.Join(strings.Fields(text), " ") {
		if strings.ContainsRune("\\`*_[]<>|#&~!@", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

// Code returns text as a span of code on one line, which nothing in it can close.
func Code(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += fence
	}
	if text = strings.Join(strings.Fields(text), " "); fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}
