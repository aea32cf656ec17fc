package index

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"go.etcd.io/bbolt"

	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/domain"
)

const (
	mostLineBytes = 240
	// tieBreak is less than any term's weight.
	tieBreak = 1e-9
)

// Excerpt is some lines of a file, with any secret taken out.
type Excerpt struct {
	Path string `json:"path"`
	// First is the number of the first line.
	First int      `json:"first_line"`
	Lines []string `json:"lines"`
}

// Last returns the number of the last line.
func (e Excerpt) Last() int {
	return e.First + len(e.Lines) - 1
}

// Excerpts returns up to count parts of a file, each of up to size lines, around the lines that best match a query. They are in
// the file's order. There is none for a file that is empty, or that the index would now leave out.
func (x *Index) Excerpts(found Found, path string, count, size int) (excerpts []Excerpt, err error) {
	text, lines := x.lines(path)
	if len(lines) == 0 {
		return nil, nil
	}
	scores := found.scoreLines(path, text, lines)
	for range count {
		best := slices.Index(scores, slices.Max(scores))
		if len(excerpts) > 0 && scores[best] <= tieBreak {
			break
		}
		start, end := window(scores, best, size)
		kept, err := redacted(lines, start, end)
		if err != nil {
			return nil, err
		}
		excerpts = append(excerpts, Excerpt{Path: path, First: start + 1, Lines: kept})
	}
	slices.SortFunc(excerpts, func(a, b Excerpt) int { return cmp.Compare(a.First, b.First) })
	return excerpts, nil
}

// Reading returns up to count parts of a file, each of size lines, from a line on. There is none unless the index has that file.
func (x *Index) Reading(path string, first, count, size int) (excerpts []Excerpt, err error) {
	_, lines := x.lines(path)
	for start := max(first-1, 0); start < len(lines) && len(excerpts) < count; start += size {
		kept, err := redacted(lines, start, min(start+size, len(lines)))
		if err != nil {
			return nil, err
		}
		excerpts = append(excerpts, Excerpt{Path: path, First: start + 1, Lines: kept})
	}
	return excerpts, nil
}

// lines gives none of a file that the index lacks, such as one that git ignores.
func (x *Index) lines(path string) (text string, lines []string) {
	_ = x.view(func(tx *bbolt.Tx) error { // It fails only once the index is closed.
		if tx.Bucket(filesBucket).Get([]byte(path)) != nil {
			text, _ = x.text(path)
		}
		return nil
	})
	if strings.TrimSpace(text) == "" {
		return "", nil
	}
	return text, strings.Split(domain.Storable(strings.TrimSuffix(text, "\n")), "\n")
}

// window takes up to size lines that no other window has, most of them after the best one, and marks them as taken.
func window(scores []float64, best, size int) (start, end int) {
	const taken = -1
	for start = best; start > 0 && best-start < size/4 && scores[start-1] != taken; {
		start--
	}
	for end = start; end < len(scores) && end-start < size && scores[end] != taken; end++ {
		scores[end] = taken
	}
	return start, end
}

// scoreLines counts a line that defines a symbol twice, and one that imports not at all. If no line matches, the first symbol wins.
func (f Found) scoreLines(path, text string, lines []string) []float64 {
	scores, words := make([]float64, len(lines)), termCache{}
	weigh := func(line int, text string) {
		var counted []term
		for t := range words.terms(text) {
			if rarity, isAsked := f.rarities[t]; isAsked && !slices.Contains(counted, t) {
				scores[line], counted = scores[line]+rarity, append(counted, t)
			}
		}
	}
	for i, line := range lines {
		weigh(i, line)
	}
	shape := outlineOf(path, text)
	for _, s := range shape.symbols {
		weigh(s.line-1, s.name)
		scores[s.line-1] += tieBreak
	}
	for _, line := range shape.preamble {
		scores[line-1] = 0
	}
	return scores
}

// redacted cuts long lines only afterwards, since half a secret would not be known for one.
func redacted(lines []string, start, end int) ([]string, error) {
	kept, err := secrets.RedactLines(lines, start, end, os.Environ())
	return domain.Map(kept, func(line string) string {
		return domain.Head(strings.TrimRight(line, " \t\r"), mostLineBytes)
	}), err
}
