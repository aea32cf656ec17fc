package index

import (
	"cmp"
	"math"
	"path"
	"slices"

	"go.etcd.io/bbolt"
)

// signal is one kind of evidence that a file bears on a query.
type signal int

// Each is scaled so that the best file has 1.
const (
	// These come from the file's own words: BM25, how many of the query's terms it has, and where.
	byText signal = iota
	byCoverage
	bySymbols
	byName
	byWholeName
	byFolder
	// byDefinition is for a query that is one name from code, such as parseHeader, and a file that defines it.
	byDefinition
	// These come from the commits whose messages are like the query: those of the file, of its folder, and of files of its type.
	byCommits
	byClosestCommit
	byFolderCommits
	byTypeCommits
	// These do not depend on the query. They only order the files that have another signal.
	byLatestWork
	byRecentWork
	byBeingNoTest
	// These come from the files that lead by those above.
	byCompany
	byImports
	byPairing

	signalCount
)

// weights were fitted to past commits, as docs/performance.md tells. Those of symbols, definitions and being no test are set by hand,
// for questions about code, which commits seldom ask.
var weights = [signalCount]float64{
	byText: 2.5, byCoverage: 1.5, bySymbols: 0.3, byName: 0.7, byWholeName: 1.5, byFolder: 1.2, byDefinition: 10,
	byCommits: 1.1, byClosestCommit: 2.9, byFolderCommits: 1.3, byTypeCommits: 1,
	byLatestWork: 1.7, byRecentWork: 0.6, byBeingNoTest: 0.5,
	byCompany: 1.2, byImports: 0.8, byPairing: 0.8,
}

const (
	// saturation and lengthEffect are BM25's k1 and b.
	saturation, lengthEffect = 1.2, 0.75
	// leastTie is what it takes for a file with none of the query's words to be listed.
	leastTie    = 0.15
	leaderCount = 5
)

// candidate is a file during a search.
type candidate struct {
	path string
	record
	// found has an entry for each term of the query, or is nil if the file has none of them.
	found   []entry
	signals [signalCount]float64
	score   float64
}

// ranking is one search. It lasts no longer than its transaction.
type ranking struct {
	query []term
	// rarities has the weight of each term of the query.
	rarities []float64
	files    []*candidate
	byPath   map[term]*candidate
}

// newRanking looks the query up in every file.
func newRanking(tx *bbolt.Tx, text string) (*ranking, error) {
	query, name := queryTerms(text), nameIn(text)
	r, having := &ranking{query: query, byPath: map[term]*candidate{}}, make([]float64, len(query))
	err := eachRecord(tx, func(path string, stored record) {
		if stored.Skipped != 0 {
			return
		}
		f := &candidate{path: path, record: stored}
		r.files, r.byPath[hashOf(path)] = append(r.files, f), f
		if !stored.IsTest {
			f.signals[byBeingNoTest] = 1
		}
		if stored.entries.find(name).defined() > 0 {
			f.signals[byDefinition] = 1
		}
		for i, t := range query {
			if e := stored.entries.find(t); e != 0 {
				if f.found == nil {
					f.found = make([]entry, len(query))
				}
				f.found[i] = e
				having[i]++
			}
		}
	})
	for _, count := range having {
		r.rarities = append(r.rarities, rarity(count, len(r.files)))
	}
	return r, err
}

// rarity is BM25's inverse document frequency.
func rarity(having float64, all int) float64 {
	return math.Log(1 + (float64(all)-having+0.5)/(having+0.5))
}

// saturated is BM25's weight for a count, in a file whose length is relative to the average.
func saturated(count, length float64) float64 {
	return count * (saturation + 1) / (count + saturation*(1-lengthEffect+lengthEffect*length))
}

func normalise(values []float64) {
	best := 0.0
	for _, value := range values {
		best = max(best, value)
	}
	for i := range values {
		values[i] /= cmp.Or(best, 1)
	}
}

// weighTerms gives files the signals that come from their own words.
func (r *ranking) weighTerms() {
	var allTerms float64
	for _, f := range r.files {
		allTerms += float64(f.Terms)
	}
	for _, f := range r.files {
		f.weighTerms(r.rarities, float64(f.Terms)*float64(len(r.files))/max(allTerms, 1))
	}
}

func (f *candidate) weighTerms(rarities []float64, length float64) {
	var named float64
	for i, e := range f.found {
		f.signals[byText] += rarities[i] * saturated(e.count(), length)
		f.signals[bySymbols] += rarities[i] * saturated(e.defined(), 1)
		if e != 0 {
			f.signals[byCoverage] += rarities[i]
		}
		if e&inName != 0 {
			f.signals[byName], named = f.signals[byName]+rarities[i], named+1
		}
		if e&inFolder != 0 {
			f.signals[byFolder] += rarities[i]
		}
	}
	f.signals[byWholeName] = f.signals[byName] * min(named/max(float64(f.NameTerms), 1), 1)
}

// rank returns the files that bear on the query, best first.
func (r *ranking) rank(past history) []*candidate {
	trust := past.weigh(r)
	r.weighTerms()
	for s := range byCompany {
		values := make([]float64, len(r.files))
		for i, f := range r.files {
			values[i] = f.signals[s]
		}
		normalise(values)
		for i, f := range r.files {
			if f.signals[s] = values[i]; byCommits <= s && s <= byTypeCommits {
				f.signals[s] *= trust
			}
		}
	}
	first := r.sorted()
	for _, leader := range first[:min(len(first), leaderCount)] {
		lead := math.Exp((leader.score - first[0].score) / 2)
		past.weighCompanions(r, leader, lead)
		r.weighNeighbours(leader, lead)
	}
	return r.sorted()
}

func (r *ranking) sorted() (bearing []*candidate) {
	for _, f := range r.files {
		f.score = 0
		for s, value := range f.signals {
			f.score += weights[s] * min(value, 1)
		}
		if f.found != nil || max(f.signals[byCommits], f.signals[byCompany], f.signals[byImports], f.signals[byPairing]) > leastTie {
			bearing = append(bearing, f)
		}
	}
	slices.SortStableFunc(bearing, func(a, b *candidate) int { return cmp.Compare(b.score, a.score) })
	return bearing
}

// weighNeighbours favours the files that a leading one imports, is imported by, tests or is tested by.
// The more files share a tie, the less it says of each.
func (r *ranking) weighNeighbours(leader *candidate, lead float64) {
	imports := leader.entries.in(imported)
	var providers, importers, pairs []*candidate
	for _, f := range r.files {
		if f == leader {
			continue
		}
		if _, isImported := slices.BinarySearch(imports, f.Module); isImported {
			providers = append(providers, f)
		}
		if f.entries.find(leader.Module)&imported != 0 {
			importers = append(importers, f)
		}
		if f.Subject == leader.Subject && f.IsTest != leader.IsTest {
			pairs = append(pairs, f)
		}
	}
	if near := slices.DeleteFunc(slices.Clone(pairs), func(f *candidate) bool { return path.Dir(f.path) != path.Dir(leader.path) }); len(near) > 0 {
		pairs = near
	}
	share(providers, byImports, lead)
	share(importers, byImports, lead)
	share(pairs, byPairing, lead)
}

func share(files []*candidate, s signal, lead float64) {
	for _, f := range files {
		f.signals[s] += lead / math.Sqrt(float64(len(files)))
	}
}
