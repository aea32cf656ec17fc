package document

import (
	"slices"
	"strings"
)

// checkQuestions reports every open question that is marked as blocking, under any heading that speaks of questions.
func (p *page) checkQuestions(s *section) {
	if !s.heading.headsQuestions() || (s.level == 1 && len(s.children) > 0 && !isTopic(s)) {
		if i := slices.IndexFunc(s.statements, func(s statement) bool { return strings.HasPrefix(s.text, "**") && s.headsQuestions() }); i >= 0 {
			p.checkEachQuestion(s.statements[i:])
		}
		for _, child := range s.children {
			p.checkQuestions(child)
		}
		return
	}
	p.checkEachQuestion(append([]statement{s.heading}, s.all()...))
}

func (s statement) headsQuestions() bool {
	name := nameOf(s.text)
	return strings.Contains(name, "question") || strings.Contains(name, "openissue")
}

func (p *page) checkEachQuestion(statements []statement) {
	for i := range statements {
		p.checkQuestion(statements[i], statements[i+1:])
	}
}

func (p *page) checkQuestion(s statement, following []statement) {
	question, isBlocking := s.blocking()
	// A bare "Blocking" heads what is nested in it, or else what follows it.
	switch {
	case question != "":
	case len(s.below) > 0:
		question = s.below[0].text
	case s.kind != item && len(following) > 0 && following[0].kind != subheading:
		question = following[0].text
	}
	if isBlocking && !isNone(question) {
		p.Add(p.at(s.first), "blocking_question", "a blocking question is open: "+quote(question),
			`get it answered, and write the answer in its place; or drop "Blocking:" if work can start without it`)
	}
	for _, nested := range s.below {
		p.checkQuestion(nested, nil)
	}
}

// blocking reads "Blocking: …", and also "[Blocking] …", "(Blocking) …", "Q1: Blocking (security): …" and "Blocking - …".
func (s statement) blocking() (question string, isBlocking bool) {
	const separators = ":：])—–"
	text := strings.Replace(withoutNumber(plain(s.text, "")), " - ", ": ", 1)
	if number, rest, _ := strings.Cut(text, " "); nameOf(number) == "q" {
		text = rest
	}
	end := strings.IndexAny(text, separators)
	if end < 0 {
		end = len(text)
	}
	word, _, _ := strings.Cut(text[:end], " (")
	return strings.TrimLeft(text[end:], separators+" "), s.kind != code && !s.isStruckOut() && labelNamed(nameOf(word)) == blockingLabel
}
