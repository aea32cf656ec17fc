package channel

import (
	"regexp"
	"strings"
	"sync"

	"github.com/sinaris/sinaris/domain"
)

// Reference points at something that lives elsewhere. It is stored as it was typed.
type Reference struct {
	Ref string `json:"ref"`
	URL string `json:"url,omitempty" doc:"Absent for a form that is not known."`
}

// referenceForm is one way to write a reference. Its templates take the pattern's groups, which hold nothing that a shell reads.
type referenceForm struct {
	pattern   *regexp.Regexp
	url, call string
}

var referenceForms = sync.OnceValue(func() []referenceForm {
	const repository = `gh:(\w[\w.-]*/[\w.-]+)`
	form := func(pattern, url, call string) referenceForm {
		return referenceForm{regexp.MustCompile("^" + pattern + "$"), url, call}
	}
	return []referenceForm{
		form(repository+`#(\d+)`, "https://github.com/$1/issues/$2", "gh api repos/$1/issues/$2"),
		form(repository+`@([0-9a-f]{7,40})`, "https://github.com/$1/commit/$2", "gh api repos/$1/commits/$2"),
		form(repository+`:([\w./-]+)`, "https://github.com/$1/tree/$2", "gh api repos/$1/branches/$2"),
		form(repository, "https://github.com/$1", "gh api repos/$1"),
		form(`gh:(\w[\w=-]*)`, "", `gh api graphql -f query='{ node(id: "$1") { id ... on Issue { title state url body } `+
			`... on PullRequest { title state url body } } }'`),
		form(`linear:([\w-]+)/([A-Za-z0-9]+-\d+)`, "https://linear.app/$1/issue/$2", linearCall("$2")),
		form(`linear:(\w[\w-]*)`, "", linearCall("$1")),
		form(`asana:(\d+)`, "https://app.asana.com/0/0/$1", `curl -s https://app.asana.com/api/1.0/tasks/$1 -H "Authorization: Bearer $$ASANA_TOKEN"`),
		form(`beads:(\w[\w.-]*)`, "", "bd show $1 --json"),
		form(`npm:((?:@[\w.-]+/)?\w[\w.-]*)`, "https://www.npmjs.com/package/$1", ""),
		form(`(https?://\S+)`, "$1", ""),
	}
})

func linearCall(id string) string {
	return `curl -s https://api.linear.app/graphql -H "Authorization: $$LINEAR_API_KEY" -H 'Content-Type: application/json' ` +
		`-d '{"query": "{ issue(id: \"` + id + `\") { id title description url state { name } } }"}'`
}

// expand returns a reference's address, and the call that fetches what it points at. Either may be "".
func expand(ref string) (url, call string) {
	for _, form := range referenceForms() {
		if form.pattern.MatchString(ref) {
			return form.pattern.ReplaceAllString(ref, form.url), form.pattern.ReplaceAllString(ref, form.call)
		}
	}
	return "", ""
}

// ReferenceTo returns a reference with its link.
func ReferenceTo(ref string) Reference {
	url, _ := expand(ref)
	return Reference{ref, url}
}

func textsOf(refs []Reference) []string {
	return domain.Map(refs, func(r Reference) string { return r.Ref })
}

func checkRefs(refs []string) error {
	for _, ref := range refs {
		if err := domain.RequireText("reference", ref, domain.MaxLineLength); err != nil {
			return err
		}
		if strings.ContainsFunc(ref, isBlankOrControl) {
			return domain.Errorf(domain.Invalid, "the reference %.100q has a space", ref).
				Next("write it as gh:owner/repo#12, or as a URL").With(domain.Details{Field: "refs"})
		}
	}
	return domain.CheckCount("references", len(refs), domain.MaxListLength)
}
