package patch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/pipeline"
)

const (
	mostFiles = 200
	// mostDiffBytes leaves room under the Hub's limit, for marks that are longer than what they hide.
	mostDiffBytes = 200 << 10
)

// entry is one file of a diff, in which a rename is one and not two.
type entry struct {
	from, to      string
	before, after *File
}

func (p Patch) entries() (entries []entry) {
	for _, c := range p {
		entries = append(entries, entry{c.Path, c.Path, c.Before, c.After})
	}
	for _, c := range p {
		source := slices.IndexFunc(entries, func(e entry) bool { return e.from == c.From && e.after == nil })
		if source >= 0 && c.Before == nil {
			target := slices.IndexFunc(entries, func(e entry) bool { return e.to == c.Path })
			entries[target].from, entries[target].before = c.From, entries[source].before
			entries = slices.Delete(entries, source, source+1)
		}
	}
	return entries
}

// Diff returns the patch as git would show it.
func (p Patch) Diff() string {
	return strings.Join(domain.Map(p.entries(), func(e entry) string { return e.header() + e.hunks() }), "")
}

func (f *File) gitMode() string {
	if f.Mode&executableBits != 0 {
		return "100755"
	}
	return "100644"
}

func (e entry) header() string {
	header := fmt.Sprintf("diff --git a/%s b/%s\n", e.from, e.to)
	switch {
	case e.before == nil:
		header += "new file mode " + e.after.gitMode() + "\n"
	case e.after == nil:
		header += "deleted file mode " + e.before.gitMode() + "\n"
	case e.before.gitMode() != e.after.gitMode():
		header += "old mode " + e.before.gitMode() + "\nnew mode " + e.after.gitMode() + "\n"
	}
	if e.from != e.to {
		header += "rename from " + e.from + "\nrename to " + e.to + "\n"
	}
	return header
}

func (e entry) hunks() string {
	label := func(name string, f *File) string {
		switch {
		case f == nil:
			return "/dev/null"
		case strings.Contains(name, " "):
			return name + "\t" // That is how a reader tells where the name ends.
		}
		return name
	}
	before, after := e.before.text(), e.after.text()
	if before != after && strings.ContainsRune(before+after, 0) {
		return "Binary files differ\n"
	}
	return domain.UnifiedDiff(label("a/"+e.from, e.before), label("b/"+e.to, e.after), before, after)
}

// Report returns what a Hub or a model is told of a patch. environment is as [os.Environ] gives it.
func (p Patch) Report(environment []string) (report pipeline.Patch, shown string, err error) {
	report = pipeline.Patch{Digest: p.Digest(), Files: []pipeline.PatchFile{}}
	var added strings.Builder
	for _, e := range p.entries() {
		file := pipeline.PatchFile{Path: e.to, Action: "changed"}
		switch {
		case e.before == nil:
			file.Action = "added"
		case e.after == nil:
			file.Action = "deleted"
		case e.from != e.to:
			file.Action, file.From = "renamed", e.from
		}
		_, hunks, _ := strings.Cut(e.hunks(), "\n@@")
		for line := range strings.Lines(hunks) {
			switch line[0] {
			case '+':
				file.Added++
				added.WriteString(line[1:])
			case '-':
				file.Removed++
			}
		}
		report.Files = append(report.Files, file)
	}
	redacted, err := secrets.Redact(added.String(), environment)
	if err != nil {
		return report, "", err
	}
	whole := strings.ToValidUTF8(p.Diff(), "?")
	// A specialist that reads the files sees no more than this, so additions that it lacks are a risk even where the diff shows them.
	strict, err := secrets.Redact(whole, environment)
	if err != nil {
		return report, "", err
	}
	report.Secrets = redacted != added.String() || !slices.Equal(additionsIn(whole), additionsIn(strict))
	shown, err = secrets.RedactDiff(whole, environment)
	return report, shown, err
}

func additionsIn(diff string) []string {
	return slices.DeleteFunc(strings.Split(diff, "\n"), func(line string) bool { return !strings.HasPrefix(line, "+") })
}
