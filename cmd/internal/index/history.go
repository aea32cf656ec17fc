package index

import (
	"context"
	"math"
	"path"
	"slices"

	"go.etcd.io/bbolt"

	"github.com/sinaris/sinaris/domain"
)

const (
	historyName = "history"
	mostCommits = 5000
	// mostCommitFiles leaves out sweeping commits, which say nothing of any one file.
	mostCommitFiles = 40
	mostBodyBytes   = 300

	// The half-lives of a commit's weight, in commits.
	latestLife, recentLife, lastingLife = 5, 100, 700
)

// history is the latest commits that lead to the tip, newest first.
type history struct {
	Tip     string
	Commits []commit
}

type commit struct {
	ID string
	// Subject and Body are sorted. Files holds the hashes of paths.
	Subject, Body, Files []term
}

func (x *Index) refreshHistory(ctx context.Context) error {
	var old history
	tip := x.repo.Tip(ctx)
	if err := x.load(historyName, &old); err != nil || tip == old.Tip {
		return err
	}
	commits, err := x.commitsTo(ctx, tip, old.Commits)
	if err != nil {
		return err
	}
	return x.update(func(tx *bbolt.Tx) error { return store(tx, historyName, history{Tip: tip, Commits: commits}) })
}

// commitsTo asks git only for those that are not among the old ones.
func (x *Index) commitsTo(ctx context.Context, tip string, old []commit) ([]commit, error) {
	if tip == "" {
		return nil, nil
	}
	ids, err := x.repo.Ancestry(ctx, tip, mostCommits)
	if err != nil {
		return nil, err
	}
	known, words := map[string]commit{}, termCache{}
	for _, c := range old {
		known[c.ID] = c
	}
	fresh, err := x.repo.Commits(ctx, slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return known[id].ID != "" }))
	for _, c := range fresh {
		if len(c.Files) <= mostCommitFiles {
			known[c.ID] = commit{c.ID, words.distinct(c.Subject), words.distinct(domain.Head(c.Body, mostBodyBytes)), domain.Map(c.Files, hashOf)}
		}
	}
	return domain.Map(ids, func(id string) commit {
		c := known[id]
		c.ID = id
		return c
	}), err
}

func decay(age int, halfLife float64) float64 {
	return math.Exp2(-float64(age) / halfLife)
}

// presence is how strongly a commit's message has a term.
func (c commit) presence(t term) float64 {
	const ofBody = 0.4
	if _, has := slices.BinarySearch(c.Subject, t); has {
		return 1
	}
	if _, has := slices.BinarySearch(c.Body, t); has {
		return ofBody
	}
	return 0
}

// cover is how much of a query a commit's message has. Half of the query's terms are joined words, which few messages have.
func (c commit) cover(r *ranking) float64 {
	var present float64
	for _, t := range r.query {
		present += c.presence(t)
	}
	return min(1, 2*present/float64(len(r.query)+1))
}

// similarity returns, for each commit, how like the query its message is: 1 for the most like.
// It also discounts each term by how many messages have it, since a word such as "fix" says nothing of where.
func (h history) similarity(r *ranking) []float64 {
	const trustedCommits = 50
	scores, present := make([]float64, len(h.Commits)), make([]float64, len(h.Commits))
	for j, t := range r.query {
		having := 0.0
		for i, c := range h.Commits {
			present[i] = c.presence(t)
			having += present[i]
		}
		weight := rarity(having, len(h.Commits))
		for i, c := range h.Commits {
			scores[i] += weight * present[i] / math.Sqrt(float64(len(c.Subject)+len(r.query)))
		}
		r.rarities[j] /= 1 + 20*having/float64(len(h.Commits)+trustedCommits)
	}
	normalise(scores)
	return scores
}

// fileType groups the files that commits treat alike.
type fileType struct {
	extension string
	isTest    bool
}

// weigh gives files the signals that come from commits. It returns how far to trust those, from 0 to 1:
// the commit that is most like a query may still have few of its words.
func (h history) weigh(r *ranking) (trust float64) {
	for age, similarity := range h.similarity(r) {
		if similarity == 1 {
			trust = max(trust, h.Commits[age].cover(r))
		}
		c := h.Commits[age]
		share := 1 / math.Sqrt(float64(len(c.Files)))
		alike := similarity * similarity * similarity * share * (0.3 + decay(age, lastingLife))
		latest, recent := decay(age, latestLife)*share, decay(age, recentLife)*share
		for _, path := range c.Files {
			if f := r.byPath[path]; f != nil {
				f.signals[byCommits] += alike
				f.signals[byClosestCommit] = max(f.signals[byClosestCommit], similarity*similarity*share)
				f.signals[byLatestWork] += latest
				f.signals[byRecentWork] += recent
			}
		}
	}
	folders, types := map[string]float64{}, map[fileType]float64{}
	for _, f := range r.files {
		folders[path.Dir(f.path)] += f.signals[byCommits]
		types[fileType{path.Ext(f.path), f.IsTest}] += f.signals[byCommits]
	}
	for _, f := range r.files {
		f.signals[byCommits] = math.Sqrt(f.signals[byCommits])
		f.signals[byFolderCommits] = math.Sqrt(folders[path.Dir(f.path)])
		f.signals[byTypeCommits] = math.Sqrt(types[fileType{path.Ext(f.path), f.IsTest}])
		f.signals[byLatestWork], f.signals[byRecentWork] = math.Sqrt(f.signals[byLatestWork]), math.Sqrt(f.signals[byRecentWork])
	}
	return trust
}

// weighCompanions favours the files that have changed together with a leading one.
func (h history) weighCompanions(r *ranking, leader *candidate, lead float64) {
	own, together, total := hashOf(leader.path), map[term]float64{}, 1.0
	// The first commit holds whatever there was, which ties nothing together.
	for age, c := range h.Commits[:max(len(h.Commits)-1, 0)] {
		if slices.Contains(c.Files, own) {
			weight := decay(age, lastingLife) / math.Sqrt(float64(len(c.Files)))
			total += weight
			for _, path := range c.Files {
				together[path] += weight
			}
		}
	}
	for path, weight := range together {
		if f := r.byPath[path]; f != nil && f != leader {
			f.signals[byCompany] += lead * weight / total
		}
	}
}
