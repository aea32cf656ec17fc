package index

import (
	"math"

	"go.etcd.io/bbolt"
)

// closePairing tells the test of a leading file from one of many that share its name.
const closePairing = 0.5

// Query is what to search for.
type Query struct {
	Text  string
	Limit int
	// Vector, if set, is the text's embedding, by the model that embedded the files.
	Vector []float32
}

// Hit is a file that bears on a query.
type Hit struct {
	Path string
	// Score is 1 for the best.
	Score  float64
	IsTest bool
}

// Found is the answer to a query.
type Found struct {
	Hits []Hit
	// Tests are those of the leading files that are not among the hits.
	Tests []Hit
	// rarities weighs the query's terms, to choose lines by.
	rarities map[term]float64
}

// Search ranks the files as they were at the last refresh.
func (x *Index) Search(query Query) (found Found, err error) {
	var past history
	if err := x.load(historyName, &past); err != nil {
		return found, err
	}
	err = x.view(func(tx *bbolt.Tx) error {
		r, err := newRanking(tx, query.Text)
		if err != nil {
			return err
		}
		ranked := r.rank(past)
		if query.Vector != nil {
			ranked = fuse(ranked, nearest(tx, r.files, query.Vector))
		}
		for place, f := range ranked {
			hit := Hit{Path: f.path, Score: math.Round(1000*f.score/ranked[0].score) / 1000, IsTest: f.IsTest}
			if place < query.Limit {
				found.Hits = append(found.Hits, hit)
			} else if f.IsTest && f.signals[byPairing] > closePairing {
				found.Tests = append(found.Tests, hit)
			}
		}
		found.rarities = map[term]float64{}
		for i, t := range r.query {
			found.rarities[t] = r.rarities[i]
		}
		return nil
	})
	return found, err
}
