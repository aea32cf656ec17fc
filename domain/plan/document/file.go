package document

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
)

// Kind is a kind of document.
type Kind string

// The kinds.
const (
	GuideKind    Kind = "guide"
	ProposalKind Kind = "proposal"
	PhaseKind    Kind = "phase"
	JourneyKind  Kind = "journey"
)

// Kinds returns every kind, in the order of the stages.
func Kinds() []Kind {
	return []Kind{GuideKind, ProposalKind, PhaseKind, JourneyKind}
}

// Folder is where documents of this kind are kept, from the checkout's root.
func (k Kind) Folder() string {
	return ".sinaris/" + map[Kind]string{GuideKind: "context", ProposalKind: "proposals", PhaseKind: "phases", JourneyKind: "journeys"}[k]
}

// Key returns the key of the document that a file belongs to. A workspace has one guide, of any number of files.
func (k Kind) Key(file string) string {
	if k == GuideKind {
		return string(GuideKind)
	}
	name := path.Base(file)
	return domain.Key(strings.TrimSuffix(name, path.Ext(name)))
}

// Command returns the command that publishes a file of this kind.
func (k Kind) Command(file string) string {
	if strings.ContainsFunc(file, needsQuotes) {
		file = "'" + strings.ReplaceAll(file, "'", `'\''`) + "'"
	}
	return k.Commands() + map[Kind]string{GuideKind: " publish", ProposalKind: " publish " + file, PhaseKind: " save " + file, JourneyKind: " save " + file}[k]
}

// Commands returns how the commands for this kind start.
func (k Kind) Commands() string {
	if k == JourneyKind {
		return "sinaris evaluator journey"
	}
	return "sinaris " + string(k)
}

func needsQuotes(r rune) bool {
	return !isLetterOrDigit(r) && !strings.ContainsRune("./_-", r)
}

// File is one Markdown file of a checkout.
type File struct {
	Path    string `json:"path" doc:"From the checkout's root. The file's name is the key of a proposal, phase or journey."`
	Content string `json:"content"`
}

// Files is all the files of one document.
type Files []File

// FilesOf pairs paths with contents, as a revision stores them.
func FilesOf(paths, contents []string) Files {
	files := make(Files, len(paths))
	for i, path := range paths {
		files[i] = File{Path: path, Content: contents[i]}
	}
	return files
}

// Clean returns the files as they are stored and compared: by name, with no BOM, and with Unix line ends.
func (f Files) Clean() (Files, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	lineEnds := strings.NewReplacer("\r\n", "\n", "\r", "\n")
	cleaned := domain.Map(f, func(file File) File {
		content := lineEnds.Replace(strings.TrimPrefix(file.Content, "\ufeff"))
		return File{Path: path.Clean(file.Path), Content: strings.TrimRight(content, " \t\n") + "\n"}
	})
	slices.SortFunc(cleaned, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	for i := 1; i < len(cleaned); i++ {
		if cleaned[i].Path == cleaned[i-1].Path {
			return nil, domain.Errorf(domain.Invalid, "%s is given twice", cleaned[i].Path).Next("send each file once")
		}
	}
	return cleaned, nil
}

func (f Files) check() error {
	if err := domain.CheckCount("files", len(f), domain.MaxGuideFiles); err != nil {
		return err
	}
	size := 0
	for _, file := range f {
		if err := domain.RequireText("path", file.Path, domain.MaxTitleLength); err != nil {
			return err
		}
		if !filepath.IsLocal(file.Path) || strings.ContainsAny(file.Path, "\r\n") {
			return domain.Errorf(domain.Invalid, "%q is not a path inside the checkout", file.Path).
				Next("give it from the checkout's root, such as .sinaris/phases/login.md").With(domain.Details{Field: "path"})
		}
		if size += len(file.Content); size > domain.MaxDocumentBytes {
			return TooLarge(file.Path)
		}
		if err := domain.CheckText("file "+file.Path, file.Content, domain.MaxDocumentBytes); err != nil {
			return err
		}
	}
	return nil
}

// TooLarge is the refusal for the file with which a document passes the limit.
func TooLarge(file string) error {
	return domain.Errorf(domain.TooLarge, "%s takes the document over the limit of %d bytes", file, domain.MaxDocumentBytes).
		Next("split it, or move long material to other files and link to them").With(domain.Details{Limit: domain.MaxDocumentBytes})
}

// Digest is equal for clean files that have the same contents, whatever they are called.
func (f Files) Digest() string {
	digest := sha256.New()
	for _, file := range f {
		digest.Write([]byte(file.Content + "\x00"))
	}
	return hex.EncodeToString(digest.Sum(nil))
}

// Paths returns each file's path.
func (f Files) Paths() []string {
	return domain.Map(f, func(file File) string { return file.Path })
}

func (f Files) content(path string) string {
	if i := slices.Index(f.Paths(), path); i >= 0 {
		return f[i].Content
	}
	return ""
}

// Diff returns the unified diff from f to other, whose headers carry the two labels.
func (f Files) Diff(other Files, label, otherLabel string) string {
	header := func(path, label string) string { return path + " (" + label + ")" }
	if len(f) == 1 && len(other) == 1 {
		return domain.UnifiedDiff(header(f[0].Path, label), header(other[0].Path, otherLabel), f[0].Content, other[0].Content)
	}
	var diff strings.Builder
	for _, path := range slices.Compact(slices.Sorted(slices.Values(append(f.Paths(), other.Paths()...)))) {
		diff.WriteString(domain.UnifiedDiff(header(path, label), header(path, otherLabel), f.content(path), other.content(path)))
	}
	return diff.String()
}
