package document

import (
	"cmp"

	"github.com/sinaris/sinaris/domain"
)

// Guide is a project's context.
type Guide struct {
	Title      string
	Milestones []Milestone
}

// Milestone is one line of a guide's roadmap.
type Milestone struct {
	Key, Title, Description string
}

// ReadGuide reads clean files, of which there is at least one. Each section may stand in any of them.
func ReadGuide(files Files, findings *Findings) Guide {
	var guide Guide
	var pages []*page
	found := chapters{}
	for _, file := range files {
		p := readPage(file, findings)
		p.checkQuestions(p.root)
		found.gather(p, p.root, []topic{goals, users, value, scope, decisions, openQuestions, milestones})
		pages, guide.Title = append(pages, p), cmp.Or(guide.Title, p.title)
	}
	main := pages[0]
	if len(found[goals]) > 0 {
		main = found[goals][0].page
	}
	guide.Title = cmp.Or(main.title, guide.Title, "Project context")

	found.require(main, goals, users, value, scope)
	for _, optional := range []topic{decisions, openQuestions, milestones} {
		if found.fill(optional) == placeholder {
			found.require(main, optional)
		}
	}
	if found.fill(milestones) != placeholder {
		guide.Milestones = readRoadmap(found[milestones])
	}
	return guide
}

func readRoadmap(chapters []chapter) (roadmap []Milestone) {
	seen := map[string]bool{}
	for _, ch := range chapters {
		for _, entry := range ch.milestoneEntries() {
			milestone, at := Milestone{Description: domain.Prose(entry.description)}, ch.page.at(entry.first)
			milestone.Key, milestone.Title = keyed(entry.text)
			switch {
			case isPlaceholder(entry.text) || (milestone.Key != "" && isPlaceholder(milestone.Title)):
				ch.page.Add(at, "placeholder", "this milestone has no title yet", milestoneFix)
			case milestone.Key == "":
				ch.page.Add(at, "missing_key", "the milestone "+quote(milestone.Title)+" has no key", milestoneFix)
			case seen[milestone.Key]:
				ch.page.Add(at, "duplicate_key", "two milestones have the key "+quote(milestone.Key), "give each a key of its own")
			default:
				ch.page.check(at, "bad_milestone", milestone.Check())
				seen[milestone.Key], roadmap = true, append(roadmap, milestone)
			}
		}
		ch.page.check(ch.place(), "too_many", domain.CheckCount("milestones", len(roadmap), domain.MaxGuideMilestones))
	}
	return roadmap
}

const milestoneFix = "write it as `- key: title`, such as `- first-release: Count words`"

// Check refuses a milestone that cannot be stored.
func (m Milestone) Check() error {
	return domain.FirstProblem(
		CheckKey("milestone", m.Key),
		domain.RequireText("title", m.Title, domain.MaxTitleLength),
		domain.CheckText("description", m.Description, domain.MaxTextLength),
	)
}

type milestoneEntry struct {
	statement
	description string
}

// milestoneEntries returns the section's list items and table rows, and its headings of the form "key: title".
// Any other heading only groups them.
func (ch chapter) milestoneEntries() []milestoneEntry {
	entries := ch.page.entriesIn(ch.section)
	if statements := ch.all(); len(entries) == 0 && fillOf(statements) == filled {
		for s := range allStatements(statements) {
			if s.kind != aside && !isNone(s.text) {
				ch.page.Add(ch.page.at(s.first), "missing_key", "this section has text, but lists no milestone", milestoneFix+`; or write "None."`)
				break
			}
		}
	}
	return entries
}

func (p *page) entriesIn(s *section) (entries []milestoneEntry) {
	for _, listed := range s.statements {
		if (listed.kind == item || listed.kind == tableRow) && !isNone(listed.text) {
			entries = append(entries, milestoneEntry{listed, dedent(p.textOf(listed.below, nil))})
		}
	}
	for _, child := range s.children {
		if key, _ := keyed(child.heading.text); key != "" {
			entries = append(entries, milestoneEntry{child.heading, p.textOf(child.all(), nil)})
		} else {
			entries = append(entries, p.entriesIn(child)...)
		}
	}
	return entries
}
