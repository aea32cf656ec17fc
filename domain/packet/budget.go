package packet

import (
	"slices"
	"sort"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/memory"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
)

const (
	cutMark = " […]"
	// leastShare is the fewest bytes to which a text is cut. Below that, whole items go instead.
	leastShare = 160
	// ownShares is how many shares the task's own text gets.
	ownShares = 4
)

// within returns the packet cut to a budget. Every text gets the same share, the largest that fits,
// so short ones stay whole and no long one crowds the rest out.
func (p Packet) within(budget int) Packet {
	fits := func(candidate Packet) bool { return len(candidate.Markdown()) <= budget }
	if fits(p) {
		return p
	}
	least := p.cut(leastShare)
	for !fits(least) && p.dropOne() {
		least = p.cut(leastShare)
	}
	return p.cut(leastShare + sort.Search(budget, func(more int) bool { return !fits(p.cut(leastShare + more + 1)) }))
}

// WithFiles returns the packet with as many of the files as its budget has room for.
// If a client's marks on its memories have put it over, those go too.
func (p Packet) WithFiles(files []File, budget int) Packet {
	for p.Files = files; len(p.Files) > 0 && len(p.Markdown()) > budget; {
		p.Files = p.Files[:len(p.Files)-1]
	}
	for len(p.Memories) > 0 && len(p.Markdown()) > budget {
		p.Memories = p.Memories[:len(p.Memories)-1]
	}
	return p
}

// dropOne takes out the item that matters least, and reports whether there was one.
func (p *Packet) dropOne() bool {
	switch {
	case len(p.Memories) > 0:
		p.Memories = p.Memories[:len(p.Memories)-1]
	case len(p.Notes) > 1:
		p.Notes = p.Notes[1:]
	case len(p.Decisions) > max(len(p.Dependencies), 1):
		p.Decisions = p.Decisions[:len(p.Decisions)-1]
	case len(p.Dependencies) > 0:
		p.Dependencies = p.Dependencies[:len(p.Dependencies)-1]
	case len(p.Documents) > 0:
		p.Documents = p.Documents[:len(p.Documents)-1]
	case len(p.Attempts) > 1:
		p.Attempts = p.Attempts[1:]
	case len(p.Task.Doubts) > 1:
		p.Task.Doubts = p.Task.Doubts[:len(p.Task.Doubts)-1]
	default:
		return false
	}
	return true
}

// share is the most bytes that one text may have.
type share int

func (s share) text(text string) string {
	if len(text) <= int(s) {
		return text
	}
	return domain.Head(text, int(s)) + cutMark
}

func (s share) list(items []string) (kept []string, omitted int) {
	size := 0
	end := slices.IndexFunc(items, func(item string) bool {
		size += len(item) + len(", ")
		return size > int(s)
	})
	if end < 0 {
		return items, 0
	}
	return items[:end], len(items) - end
}

func (s share) work(work task.Work) task.Work {
	files, omitted := s.list(work.Files)
	work.Files, work.MoreFiles = files, work.MoreFiles+omitted
	work.Shared, _ = s.list(work.Shared)
	return work
}

// edited returns a changed copy of what original points to, or nil.
func edited[T any](original *T, edit func(*T)) *T {
	if original == nil {
		return nil
	}
	changed := *original
	edit(&changed)
	return &changed
}

func (s share) change(change *task.Change) {
	change.Work = s.work(change.Work)
	change.Outside, _ = s.list(change.Outside)
	change.Omissions = task.Omissions{} // A packet has no diff.
}

func (s share) doubts(doubts proof.Doubts) proof.Doubts {
	return domain.Map(doubts, func(doubt proof.Doubt) proof.Doubt {
		doubt.Message, doubt.Hint = s.text(doubt.Message), s.text(doubt.Hint)
		doubt.Tests, _ = s.list(doubt.Tests)
		return doubt
	})
}

func (s share) attempt(a task.Attempt) task.Attempt {
	a.Message, a.Change = s.text(a.Message), edited(a.Change, s.change)
	a.Review = edited(a.Review, func(review *task.Review) { review.Message = s.text(review.Message) })
	a.Checkpoint = edited(a.Checkpoint, func(c *task.Checkpoint) {
		c.Message, c.Next, c.Work = s.text(c.Message), s.text(c.Next), s.work(c.Work)
	})
	return a
}

func (p Packet) cut(bytes int) Packet {
	s := share(bytes)
	p.Truncated = true
	p.Task.Body, p.DesignChange = (s * ownShares).text(p.Task.Body), s.text(p.DesignChange)
	p.Task.Doubts = s.doubts(p.Task.Doubts)
	p.Attempts = domain.Map(p.Attempts, s.attempt)
	p.Checks = domain.Map(p.Checks, func(c proof.Check) proof.Check {
		c.Proof = edited(c.Proof, func(last *proof.Proof) {
			last.Output, last.Waiver, last.Doubts = domain.Tail(last.Output, bytes), s.text(last.Waiver), s.doubts(last.Doubts)
		})
		return c
	})
	p.Decisions = domain.Map(p.Decisions, func(d decision.Decision) decision.Decision {
		d.Question, d.Answer, d.Recommendation = s.text(d.Question), s.text(d.Answer), s.text(d.Recommendation)
		d.Options, _ = s.list(d.Options)
		return d
	})
	p.Dependencies = domain.Map(p.Dependencies, func(d Dependency) Dependency {
		d.Message, d.Change, d.Doubts = s.text(d.Message), edited(d.Change, s.change), s.doubts(d.Doubts)
		return d
	})
	p.Documents = domain.Map(p.Documents, func(d Document) Document {
		d.Sections = domain.Map(d.Sections, func(e document.Excerpt) document.Excerpt {
			return document.Excerpt{Heading: e.Heading, Text: s.text(e.Text)}
		})
		return d
	})
	p.Memories = domain.Map(p.Memories, func(m memory.Memory) memory.Memory {
		m.Body = s.text(m.Body)
		return m
	})
	p.Notes = domain.Map(p.Notes, func(n Note) Note { return Note{Author: n.Author, Body: s.text(n.Body)} })
	return p
}
