package index

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/cespare/xxhash/v2"
)

// longestIdentifier leaves out hashes and encoded data.
const longestIdentifier = 64

// term is the hash of a word's stem, in [termBits] bits.
type term uint64

func hashOf(text string) term {
	return term(xxhash.Sum64String(text) >> (64 - termBits))
}

func termOf(word string) term {
	stem := snowballstem.NewEnv(strings.ToLower(word))
	english.Stem(stem)
	return hashOf(stem.Current())
}

func isInIdentifier(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func identifiers(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return !isInIdentifier(r) })
}

// wordsOf splits parseHTTPHeader and parse_http_header alike. In scripts that have no spaces, each character is a word.
func wordsOf(identifier string) (words []string) {
	for part := range strings.FieldsFuncSeq(identifier, func(r rune) bool { return r == '_' }) {
		runes, start := []rune(part), 0
		for i := 1; i < len(runes); i++ {
			endsAcronym := i+1 < len(runes) && unicode.IsLower(runes[i+1]) && runes[i+1] != 's'
			if (unicode.IsUpper(runes[i]) && (!unicode.IsUpper(runes[i-1]) || endsAcronym)) || isUnspaced(runes[i]) || isUnspaced(runes[i-1]) {
				words, start = append(words, string(runes[start:i])), i
			}
		}
		words = append(words, string(runes[start:]))
	}
	return slices.DeleteFunc(words, func(word string) bool { return len(word) > longestIdentifier })
}

func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// termCache remembers the terms of identifiers, since code repeats them and stemming is slow.
type termCache map[string][]term

// terms yields those of each word of a text, and of each whole identifier that has several words.
func (l termCache) terms(text string) iter.Seq[term] {
	return func(yield func(term) bool) {
		for identifier := range identifiers(text) {
			for _, t := range l.of(identifier) {
				if !yield(t) {
					return
				}
			}
		}
	}
}

func (l termCache) of(identifier string) []term {
	terms, isKnown := l[identifier]
	if isKnown {
		return terms
	}
	words := wordsOf(identifier)
	for _, word := range words {
		if word == identifier {
			terms = append(terms, termOf(word))
		} else {
			terms = append(terms, l.of(word)...)
		}
	}
	if len(words) > 1 && len(identifier) <= longestIdentifier {
		terms = append(terms, termOf(strings.Join(words, "")))
	}
	l[strings.Clone(identifier)] = terms
	return terms
}

func (l termCache) distinct(text string) []term {
	return slices.Compact(slices.Sorted(l.terms(text)))
}

// stopWords are rare enough in code to look like evidence.
const stopWords = " a an and are as at be by can do does for from how i in into is it its of on or our should that the this to was we what " +
	"when where which who why with "

// mostQueryWords bounds the work of a search whose query is a whole description.
const mostQueryWords = 64

// queryTerms also joins neighbouring words, so that "status bar" finds StatusBar.
func queryTerms(query string) []term {
	all := slices.Collect(identifiers(query))
	kept := slices.DeleteFunc(slices.Clone(all), func(word string) bool { return strings.Contains(stopWords, " "+strings.ToLower(word)+" ") })
	if len(kept) == 0 {
		kept = all
	}
	kept = kept[:min(len(kept), mostQueryWords)]
	terms := slices.Collect(termCache{}.terms(strings.Join(kept, " ")))
	for i := 1; i < len(kept); i++ {
		terms = append(terms, termOf(strings.Join(wordsOf(kept[i-1]+"_"+kept[i]), "")))
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// nameIn returns the whole term of a query that is one identifier of several words, and otherwise 0.
func nameIn(query string) term {
	if all := slices.Collect(identifiers(query)); len(all) == 1 && len(wordsOf(all[0])) > 1 {
		return termOf(strings.Join(wordsOf(all[0]), ""))
	}
	return 0
}
