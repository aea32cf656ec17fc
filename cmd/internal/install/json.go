package install

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// hookMark is what tells a hook of ours from the user's.
const hookMark = "sinaris hook "

// jsonEditor splices a piece into JSON that may have comments, and leaves every other byte as it was.
type jsonEditor struct{ piece }

// step is one child of an object or array.
type step struct {
	parent *hujson.Value
	index  int
}

type child struct {
	// start is that of a member's name.
	start int
	name  string
	value *hujson.Value
}

func childrenOf(parent *hujson.Value) (children []child) {
	switch container := parent.Value.(type) {
	case *hujson.Object:
		for i, member := range container.Members {
			name, _ := member.Name.Value.(hujson.Literal)
			children = append(children, child{member.Name.StartOffset, name.String(), &container.Members[i].Value})
		}
	case *hujson.Array:
		for i, element := range container.Elements {
			children = append(children, child{start: element.StartOffset, value: &container.Elements[i]})
		}
	}
	return children
}

func (s step) child() child {
	return childrenOf(s.parent)[s.index]
}

// partialPath is the way from a document's root towards a piece, as far as that exists.
type partialPath struct {
	steps []step
	// end is the value that the last step leads to, and missing the names that it lacks.
	end     *hujson.Value
	missing []string
	isFound bool
}

func (t *partialPath) enter(index int) {
	t.steps = append(t.steps, step{t.end, index})
	t.end = childrenOf(t.end)[index].value
}

func (e jsonEditor) follow(text string) (partialPath, error) {
	root, err := hujson.Parse([]byte(text))
	t := partialPath{end: &root, missing: e.names}
	if e.names == nil {
		t.missing = strings.Split(e.At, "/")
	}
	for ; err == nil && len(t.missing) > 0; t.missing = t.missing[1:] {
		if t.end.Value.Kind() != '{' {
			return t, fmt.Errorf("what should hold %q is not an object", t.missing[0])
		}
		index := slices.IndexFunc(childrenOf(t.end), func(c child) bool { return c.name == t.missing[0] })
		if index < 0 {
			return t, nil
		}
		t.enter(index)
	}
	switch {
	case err != nil:
		return t, fmt.Errorf("it is not JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	case e.Kind == Member:
		t.isFound = true
	case t.end.Value.Kind() != '[':
		return t, fmt.Errorf("%s is not a list", e.At)
	case e.Kind == element:
		t.findElement(e.want)
	default:
		t.findHook()
	}
	return t, nil
}

func (t *partialPath) findElement(want string) {
	if index := slices.IndexFunc(childrenOf(t.end), func(c child) bool { return compact(*c.value) == want }); index >= 0 {
		t.enter(index)
		t.isFound = true
	}
}

// findHook goes on to the innermost object that has our command, so that the user's hooks in the same group stay theirs.
func (t *partialPath) findHook() {
	for {
		index := slices.IndexFunc(childrenOf(t.end), func(c child) bool {
			return len(childrenOf(c.value)) > 0 && strings.Contains(compact(*c.value), hookMark)
		})
		if index < 0 {
			return
		}
		t.enter(index)
		t.isFound = true
	}
}

// compact returns a value with no comments or spacing, and its names in order, so that formatting it is no edit.
func compact(value hujson.Value) string {
	value = value.Clone()
	value.Minimize()
	var decoded any
	if json.Unmarshal(value.Pack(), &decoded) != nil {
		return value.String()
	}
	return encode(decoded)
}

func encode(value any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) //nolint:errchkjson // It is decoded JSON, or a struct of strings.
	return strings.TrimSpace(text.String())
}

func (e jsonEditor) read(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", nil
	}
	t, err := e.follow(text)
	if err != nil || !t.isFound {
		return "", err
	}
	return compact(*t.end), nil
}

func (e jsonEditor) write(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		text = e.seed
	}
	t, err := e.follow(text)
	if err != nil {
		return "", err
	}
	if t.isFound {
		return text[:t.end.StartOffset] + indented(text, e.want, indentAt(text, t.end.StartOffset)) + text[t.end.EndOffset:], nil
	}
	value := e.want
	if e.isGrouped {
		value = `{"hooks":[` + value + `]}`
	}
	if len(t.missing) == 0 {
		return appendTo(text, t.end, "", value), nil
	}
	if e.Kind != Member {
		value = "[" + value + "]"
	}
	for _, name := range slices.Backward(t.missing[1:]) {
		value = "{" + encode(name) + ":" + value + "}"
	}
	return appendTo(text, t.end, encode(t.missing[0])+": ", value), nil
}

func indentAt(text string, offset int) string {
	line := text[strings.LastIndex(text[:offset], "\n")+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// unitOf returns one level of the text's own indentation.
func unitOf(text string) string {
	for line := range strings.Lines(text) {
		if indent := indentAt(line, 0); indent != "" && strings.HasPrefix(line[len(indent):], `"`) {
			return indent
		}
	}
	return "  "
}

func indented(text, value, indent string) string {
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(value), indent, unitOf(text)) // It is our own.
	return out.String()
}

// appendTo adds a last child to a container, after any comment that ends it.
func appendTo(text string, container *hujson.Value, name, value string) string {
	outer, closing := indentAt(text, container.StartOffset), container.EndOffset-1
	at := len(strings.TrimRight(text[:closing], " \t\n"))
	added := "\n" + outer + unitOf(text) + name + indented(text, value, outer+unitOf(text))
	children := childrenOf(container)
	if len(children) == 0 {
		if !strings.Contains(text[at:closing], "\n") {
			added += "\n" + outer
		}
		return text[:at] + added + text[at:]
	}
	last := children[len(children)-1].value
	if hasTrailingComma := last.AfterExtra != nil; hasTrailingComma {
		return text[:at] + added + "," + text[at:]
	}
	return text[:last.EndOffset] + "," + text[last.EndOffset:at] + added + text[at:]
}

// emptyContainer returns the way to the object or list that a piece would go in, if the user has left that empty.
func (e jsonEditor) emptyContainer(text string) (at string, isEmpty bool) {
	t, err := e.follow(text)
	if err != nil || len(t.steps) == 0 || len(childrenOf(t.end)) > 0 {
		return "", strings.TrimSpace(text) == ""
	}
	return e.pathTo(len(t.steps)), true
}

func (e jsonEditor) pathTo(depth int) string {
	names := strings.Split(e.At, "/")
	return strings.Join(names[:min(depth, len(names))], "/")
}

// remove also takes out each container that held nothing else, unless it was there before.
func (e jsonEditor) remove(text string) (string, error) {
	t, err := e.follow(text)
	if err != nil || !t.isFound {
		return text, err
	}
	last := len(t.steps) - 1
	for ; last > 0; last-- {
		s := t.steps[last]
		// A group with a matcher and no hooks would not be valid.
		isGroupsList := last > 1 && s.child().name == "hooks"
		isUsers := last <= strings.Count(e.At, "/")+1 && slices.Contains(e.wereEmpty, e.Path+"#"+e.pathTo(last))
		if isUsers || (!isGroupsList && (len(childrenOf(s.parent)) > 1 || hasComments(text, s))) {
			break
		}
	}
	text = t.steps[last].cut(text)
	if isBare(text) && slices.Contains(e.wereEmpty, e.Path+"#") {
		return "", nil
	}
	_, err = hujson.Parse([]byte(text))
	return text, err
}

func hasComments(text string, only step) bool {
	c := only.child()
	around := text[only.parent.StartOffset+1:c.start] + text[c.value.EndOffset:only.parent.EndOffset-1]
	return strings.Trim(around, " \t\n,") != ""
}

// cut undoes [appendTo].
func (s step) cut(text string) string {
	siblings, c := childrenOf(s.parent), s.child()
	before, after := strings.TrimRight(text[:c.start], " \t\n"), text[c.value.EndOffset:]
	gapStart := s.parent.StartOffset
	if s.index > 0 {
		gapStart = siblings[s.index-1].value.EndOffset
	}
	switch {
	case len(siblings) == 1 && !hasComments(text, s):
		return text[:s.parent.StartOffset+1] + text[s.parent.EndOffset-1:]
	case s.index < len(siblings)-1 || c.value.AfterExtra != nil:
		after = string(c.value.AfterExtra) + after[len(c.value.AfterExtra)+1:]
	case s.index > 0:
		comma := gapStart + len(siblings[s.index-1].value.AfterExtra)
		before = before[:comma] + before[comma+1:]
	}
	// What follows must not end up in a comment.
	if strings.Contains(text[gapStart:c.start], "//") && !strings.HasPrefix(strings.TrimLeft(after, " \t"), "\n") {
		before += "\n"
	}
	return before + after
}
