package document

import (
	"fmt"
	"slices"
	"strings"
)

// topic is a section that a gate looks for.
type topic struct {
	// heading is how messages and templates write it.
	heading string
	// names holds all that it goes by, as nameOf gives them, with spaces between.
	names string
}

var (
	goals         = topic{"Goals", "goals goal objectives projectgoals"}
	users         = topic{"Users", "users user targetusers audience"}
	value         = topic{"Value", "value valueproposition uservalue"}
	scope         = topic{"Scope", "scope projectscope inscope"}
	decisions     = topic{"Decisions", "decisions decision keydecisions"}
	openQuestions = topic{"Open questions", "openquestions openquestion"}
	milestones    = topic{"Milestones", "milestones milestone roadmap milestoneroadmap"}
	finalSummary  = topic{"Final proposal summary", "finalproposalsummary finalsummary proposalsummary"}
	nonGoals      = topic{"Non-goals", "nongoals nongoal"}
	acceptance    = topic{"Acceptance criteria", "acceptancecriteria acceptancecriterion acceptance"}
	scopeImpact   = topic{"Scope impact", "scopeimpact impactonscope"}
	ownership     = topic{"Ownership", "ownership codeownership"}
	dataFlow      = topic{"State and data flow", "statedataflow statedataflows dataflowstate"}
	tradeOffs     = topic{"Trade-offs", "tradeoffs tradeoff riskstradeoffs tradeoffsrisks"}
	testStrategy  = topic{"Testing strategy", "testingstrategy teststrategy testplan testingplan testing"}
	tasks         = topic{"Tasks", "tasks tasklist taskbreakdown implementationtasks"}
	checkpoints   = topic{"Checkpoints", "checkpoints checkpoint"}
)

func (t topic) hasName(names []string) bool {
	for name := range strings.SplitSeq(t.names, " ") {
		if slices.Contains(names, name) {
			return true
		}
	}
	return false
}

func isSectionName(names []string) bool {
	return slices.ContainsFunc([]topic{
		goals, users, value, scope, decisions, openQuestions, milestones, finalSummary,
		nonGoals, acceptance, scopeImpact, ownership, dataFlow, tradeOffs, testStrategy, tasks, checkpoints,
	}, func(t topic) bool { return t.hasName(names) })
}

var dashToColon = strings.NewReplacer(" - ", ":", "—", ":", "–", ":")

// names returns what a heading could be called: its whole text, and the parts around a colon or dash,
// as in "Part 2: Goals" or "Goals: what we deliver". A title, at level 1, counts only as a whole.
func (s *section) names() []string {
	text := withoutRemarks(without(withoutNumber(plain(s.heading.text, "")), "{#", "}"))
	before, after, isSplit := cutColon(dashToColon.Replace(text))
	if !isSplit || s.level == 1 {
		return []string{nameOf(text)}
	}
	if strings.ContainsAny(before, "0123456789") {
		return []string{nameOf(text), nameOf(before), nameOf(after)}
	}
	return []string{nameOf(text), nameOf(before)}
}

// chapters holds the sections that stand for each topic. A topic may have several, in one file or many.
type chapters map[topic][]chapter

type chapter struct {
	*section
	page *page
}

// gather files a page's sections under the topics, at any depth. A section that is filed is taken out of its
// parent, and so does not fill it. Tasks, milestones and checkpoints have headings of their own, which are never topics.
func (c chapters) gather(p *page, parent *section, topics []topic) {
	parent.children = slices.DeleteFunc(parent.children, func(s *section) bool {
		names := s.names()
		i := slices.IndexFunc(topics, func(t topic) bool { return t.hasName(names) })
		isTitle := parent == p.root && s.level == 1 && len(s.statements) == 0 && slices.ContainsFunc(s.children, isTopic)
		if i < 0 || isTitle {
			c.gather(p, s, topics)
			return false
		}
		if topics[i] != tasks && topics[i] != milestones && topics[i] != checkpoints {
			c.gather(p, s, slices.Concat(topics[:i], topics[i+1:]))
		}
		c[topics[i]] = append(c[topics[i]], chapter{section: s, page: p})
		return true
	})
}

func isTopic(s *section) bool {
	return isSectionName(s.names())
}

// require reports each topic that is missing, empty or still a placeholder. A missing one is blamed on the page's top.
func (c chapters) require(p *page, topics ...topic) {
	for _, t := range topics {
		if len(c[t]) == 0 {
			p.Add(p.at(1), "missing_section", fmt.Sprintf("the section %q is missing", t.heading), fmt.Sprintf("add `## %s`, and fill it in", t.heading))
			continue
		}
		switch first := c[t][0]; c.fill(t) {
		case empty:
			p.Add(first.place(), "empty_section", fmt.Sprintf("the section %q is empty", t.heading), `fill it in; "None." is an answer`)
		case placeholder:
			p.Add(first.place(), "placeholder", fmt.Sprintf("the section %q is still a placeholder", t.heading), "replace it with the real text")
		case filled:
		}
	}
}

func (c chapters) fill(t topic) (most fill) {
	for _, ch := range c[t] {
		most = max(most, fillOf(ch.all()))
	}
	return most
}

func (ch chapter) place() Place {
	return ch.page.at(ch.heading.first)
}

// text returns the Markdown of a topic's sections.
func (c chapters) text(t topic) string {
	var parts []string
	for _, ch := range c[t] {
		parts = append(parts, ch.page.textOf(ch.all(), nil))
	}
	return strings.TrimSpace(strings.Join(parts, "\n\n"))
}
