package document

import "strings"

// checkQuestions reports every open question that is marked as blocking, under any heading that speaks of questions.
func (p *page) checkQuestions(s *section) {
	if !strings.Contains(nameOf(s.heading.text), "question") || (s.level == 1 && len(s.children) > 0 && !isTopic(s)) {
		for _, child := range s.children {
			p.checkQuestions(child)
		}
		return
	}
	statements := append([]statement{s.heading}, s.all()...)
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

// blocking reads "Blocking: …", and also "[Blocking] …", "(Blocking) …" and "Blocking - …".
func (s statement) blocking() (question string, isBlocking bool) {
	const separators = ":：])—–"
	text := strings.Replace(withoutNumber(plain(s.text, "")), " - ", ": ", 1)
	end := strings.IndexAny(text, separators)
	if end < 0 {
		end = len(text)
	}
	return strings.TrimLeft(text[end:], separators+" "), s.kind != code && labelNamed(nameOf(text[:end])) == blockingLabel
}
