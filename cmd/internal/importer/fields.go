package importer

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sinaris/sinaris/domain"
)

// fields are those of some front matter, each with its values as they were written, by their names in lower case.
type fields map[string][]string

// readFields reads each field by itself, since people and tools write some that are not YAML, such as "assignee: @name".
func readFields(front string) fields {
	f := fields{}
	var name string
	var block []string
	for text := range strings.SplitSeq(front+"\nend:", "\n") {
		if key, _, isField := strings.Cut(text, ":"); isField && key != "" && !strings.ContainsAny(key[:1], " \t-#") {
			if _, isRepeat := f[name]; name != "" && !isRepeat {
				written := strings.Join(block, "\n")
				if name == "title" && strings.IndexAny(strings.TrimSpace(written), `"'>|`) != 0 {
					f[name] = []string{domain.OneLine(written)} // Whoever types "Fix #12" means no comment.
				} else {
					f[name] = valuesOf(written)
				}
			}
			name, block, text = keyword(strings.Trim(key, `"'`)), nil, text[len(key)+1:]
		}
		block = append(block, text)
	}
	return f
}

// valuesOf reads what follows a field's colon: as YAML if that gives text or a list of it, and else as it looks.
func valuesOf(written string) []string {
	var document struct{ Field yaml.Node }
	if yaml.Unmarshal([]byte("field: "+written), &document) == nil {
		nodes := []*yaml.Node{&document.Field}
		if document.Field.Kind == yaml.SequenceNode {
			nodes = document.Field.Content
		}
		if !slices.ContainsFunc(nodes, func(node *yaml.Node) bool { return node.Kind != yaml.ScalarNode }) {
			nodes = slices.DeleteFunc(nodes, func(node *yaml.Node) bool { return node.Tag == "!!null" })
			return domain.Map(nodes, func(node *yaml.Node) string { return strings.TrimSpace(node.Value) })
		}
	}
	var items []string
	switch text := strings.TrimSpace(written); {
	case strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]"):
		items = strings.Split(text[1:len(text)-1], ",")
	case strings.HasPrefix(text, "- "):
		items = domain.Map(strings.Split(text, "\n"), func(item string) string { return strings.TrimPrefix(strings.TrimSpace(item), "- ") })
	default:
		items = []string{text}
	}
	return domain.Map(items, func(item string) string { return unquoted(domain.OneLine(item)) })
}

func unquoted(text string) string {
	if last := len(text) - 1; last > 0 && text[0] == text[last] && (text[0] == '"' || text[0] == '\'') {
		return text[1:last]
	}
	return text
}

func (f fields) one(name string) string {
	return strings.Join(f[name], ", ")
}

// list also parts a single value at its commas.
func (f fields) list(name string) []string {
	values := f[name]
	if len(values) == 1 {
		values = domain.Map(strings.Split(values[0], ","), strings.TrimSpace)
	}
	return slices.DeleteFunc(values, func(value string) bool { return value == "" })
}
