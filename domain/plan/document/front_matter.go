package document

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sinaris/sinaris/domain"
)

const frontMatterFix = "write it as lines of `name: value` between two lines of ---, and quote a value that holds a colon"

// frontMatter holds the values of each field, under its name as nameOf gives it.
type frontMatter struct {
	fields map[string][]Value
	// top is where a field that is missing should go.
	top Place
	// isBroken says that it could not be read, which has been reported.
	isBroken bool
}

// SplitFrontMatter returns a file's front matter and the rest. Each keeps the line numbers of the whole, by blank lines.
// Blank lines and a title may stand above the front matter.
func SplitFrontMatter(content string) (front, body string) {
	// A no-break space looks like any other, and would keep a heading or a bullet from being one.
	content = strings.ReplaceAll(content, "\u00a0", " ")
	lines := strings.SplitAfter(content, "\n")
	opening, hasTitle := -1, false
	for i, line := range lines {
		switch line = strings.TrimSpace(line); {
		case opening >= 0 && (line == "---" || line == "..."):
			front = strings.Repeat("\n", opening+1) + strings.Join(lines[opening+1:i], "")
			return front, strings.Join(lines[:opening], "") + strings.Repeat("\n", i+1-opening) + strings.Join(lines[i+1:], "")
		case opening >= 0, line == "":
		case line == "---" && (!hasTitle || isField(lines[i+1:])):
			opening = i
		case hasTitle:
			return "", content
		default:
			hasTitle = true
		}
	}
	return "", content
}

// isField tells front matter under a title from a rule, by whether a lower-case name and a colon come next.
func isField(lines []string) bool {
	name, _, hasColon := strings.Cut(strings.Join(lines[:min(len(lines), 1)], ""), ":")
	return hasColon && name == domain.Key(name)
}

func (p *page) readFrontMatter(source string) frontMatter {
	front := frontMatter{fields: map[string][]Value{}, top: p.at(1)}
	broken := func(line int, message string) frontMatter {
		p.Add(p.at(line), "bad_front_matter", message, frontMatterFix)
		front.isBroken = true
		return front
	}
	if len(strings.TrimSpace(source)) > domain.MaxFrontMatterBytes {
		return broken(1, "the front matter is too long, or its closing --- is missing")
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(source), &document); err != nil {
		return broken(1, "the front matter is not YAML: "+strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if len(document.Content) == 0 {
		return front
	}
	mapping := document.Content[0]
	if mapping.Kind != yaml.MappingNode {
		return broken(mapping.Line, "the front matter holds no `name: value` fields")
	}
	for i := 0; i < len(mapping.Content); i += 2 {
		name := mapping.Content[i]
		if _, isRepeat := front.fields[nameOf(name.Value)]; isRepeat && nameOf(name.Value) != "" {
			return broken(name.Line, "the front matter has "+quote(name.Value)+" twice")
		}
		front.fields[nameOf(name.Value)] = p.valuesOf(mapping.Content[i+1])
	}
	return front
}

func (p *page) valuesOf(node *yaml.Node) (values []Value) {
	if text := domain.OneLine(node.Value); text != "" && node.Tag != "!!null" {
		values = append(values, Value{Place: p.at(node.Line), Text: text})
	}
	for _, child := range node.Content {
		values = append(values, p.valuesOf(child)...)
	}
	return values
}

// value returns a field as one text, which is empty if it is absent.
func (f frontMatter) value(name string) Value {
	values := f.fields[nameOf(name)]
	if len(values) == 0 {
		return Value{Place: f.top}
	}
	return Value{Place: values[0].Place, Text: strings.Join(domain.Map(values, func(v Value) string { return v.Text }), ", ")}
}

// reference returns a field that names a part of the plan. "None" is the same as leaving it out.
func (p *page) reference(name string) Value {
	field := p.front.value(name)
	if isNone(field.Text) && !strings.ContainsAny(field.Text, "0123456789") {
		field.Text = ""
	}
	return field
}

// required is [page.reference] for a field that must be given.
func (p *page) required(name, example string) Value {
	field := p.reference(name)
	fix := "start the file with front matter between two lines of ---, holding `" + name + ": " + example + "`"
	switch {
	case p.front.isBroken:
	case field.Text == "":
		p.Add(field.Place, "missing_field", "the front matter has no "+name, fix)
	case isPlaceholder(field.Text):
		p.Add(field.Place, "placeholder", "the "+name+" is still a placeholder", "write it as `"+name+": "+example+"`")
	default:
		return field
	}
	return Value{Place: field.Place}
}
