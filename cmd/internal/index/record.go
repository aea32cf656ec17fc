package index

import (
	"encoding/binary"
	"io/fs"
	"math"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// record is all that is kept of one file.
type record struct {
	header
	entries entries
}

// header has a fixed size.
type header struct {
	Stamp   stamp
	Skipped Skip
	// Terms, Symbols and Imports are counts.
	Terms, Symbols, Imports uint32
	// Outline is a digest of the file's outline, which tells whether its vector still holds.
	Outline uint64
	// Module is the name by which it is imported, and Subject that of what it is or tests.
	Module, Subject term
	IsTest          bool
	// NameTerms is how many terms its name has, less the extension.
	NameTerms uint8
}

// stamp tells that a file has not changed, with no need to read it.
type stamp struct {
	Size, Modified int64
}

func stampOf(info fs.FileInfo) stamp {
	return stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
}

// entry is one term of a file. From the top its bits hold: the term, how often the text has it, how many symbols have it, and its places.
type entry uint64

const (
	termBits, countBits, definedBits, placeBits = 44, 10, 6, 4

	entrySize = 8
)

// The places, other than its text, in which a file can have a term.
const (
	inName entry = 1 << iota
	inFolder
	// imported is for the terms of modules.
	imported
)

func (e entry) term() term       { return term(e >> (64 - termBits)) }
func (e entry) count() float64   { return float64(e >> (definedBits + placeBits) & (1<<countBits - 1)) }
func (e entry) defined() float64 { return float64(e >> placeBits & (1<<definedBits - 1)) }

// entries are in order, as they lie in the store.
type entries []byte

func (all entries) len() int { return len(all) / entrySize }

func (all entries) at(i int) entry {
	return entry(binary.LittleEndian.Uint64(all[i*entrySize:]))
}

// find returns 0 for a term that the file lacks.
func (all entries) find(t term) entry {
	if i := sort.Search(all.len(), func(i int) bool { return all.at(i).term() >= t }); i < all.len() && all.at(i).term() == t {
		return all.at(i)
	}
	return 0
}

func (all entries) in(place entry) (terms []term) {
	for i := range all.len() {
		if all.at(i)&place != 0 {
			terms = append(terms, all.at(i).term())
		}
	}
	return terms
}

func (r record) encode() ([]byte, error) {
	encoded, err := binary.Append(nil, binary.LittleEndian, r.header)
	return append(encoded, r.entries...), err
}

func decodeRecord(encoded []byte) (r record, err error) {
	size, err := binary.Decode(encoded, binary.LittleEndian, &r.header)
	r.entries = encoded[size:]
	return r, err
}

// usage is an entry while it is being counted.
type usage struct {
	count, defined, places entry
}

// recordOf takes a file's text apart.
func (l termCache) recordOf(file, text string) (r record) {
	usages := map[term]usage{}
	add := func(t term, more usage) {
		so := usages[t]
		usages[t] = usage{so.count + more.count, so.defined + more.defined, so.places | more.places}
	}
	for t := range l.terms(text) {
		add(t, usage{count: 1})
		r.Terms++
	}
	shape := outlineOf(file, text)
	for _, symbol := range shape.symbols {
		for t := range l.terms(symbol.name) {
			add(t, usage{defined: 1})
		}
		r.Symbols++
	}
	for _, module := range shape.imports {
		add(moduleTerm(module), usage{places: imported})
		r.Imports++
	}
	for t := range l.terms(path.Base(file)) {
		add(t, usage{places: inName})
	}
	for t := range l.terms(path.Dir(file)) {
		add(t, usage{places: inFolder})
	}
	subject, isTest := subjectOf(file)
	r.Module, r.Subject, r.IsTest = moduleTerm(moduleOf(file)), hashOf(subject), isTest
	r.NameTerms = uint8(min(len(l.distinct(strings.TrimSuffix(path.Base(file), path.Ext(file)))), math.MaxUint8))
	r.Outline, r.entries = xxhash.Sum64String(shape.text(file)), pack(usages)
	return r
}

// moduleTerm cannot be that of a word, which has no slash.
func moduleTerm(module string) term {
	return hashOf("/" + strings.ToLower(module))
}

func pack(usages map[term]usage) entries {
	sorted := make([]entry, 0, len(usages))
	for t, u := range usages {
		count, defined := min(u.count, 1<<countBits-1), min(u.defined, 1<<definedBits-1)
		sorted = append(sorted, entry(t)<<(64-termBits)|count<<(definedBits+placeBits)|defined<<placeBits|u.places)
	}
	slices.Sort(sorted)
	packed := make(entries, 0, len(sorted)*entrySize)
	for _, e := range sorted {
		packed = binary.LittleEndian.AppendUint64(packed, uint64(e))
	}
	return packed
}
