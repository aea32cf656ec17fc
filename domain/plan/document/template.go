package document

import (
	"strings"
	"text/template"

	"github.com/sinaris/sinaris/assets"
)

// Blanks fill in a template. Milestone and Proposal are keys, and may be empty.
type Blanks struct {
	Title, Milestone, Proposal string
}

// Template returns the text that a new document of this kind starts from. It does not pass the gate until it is filled in.
func (k Kind) Template(blanks Blanks) (string, error) {
	parsed, err := template.ParseFS(assets.Templates, "templates/"+string(k)+".md")
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = parsed.Execute(&text, blanks)
	return text.String(), err
}
