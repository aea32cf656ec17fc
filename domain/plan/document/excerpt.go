package document

// Excerpt is one section of a document.
type Excerpt struct {
	Heading string `json:"heading"`
	Text    string `json:"text" doc:"Markdown."`
}

// Excerpts returns the sections of a stored document that bear on any one task.
func (k Kind) Excerpts(files Files) []Excerpt {
	wanted := map[Kind][]topic{
		GuideKind:    {goals, scope, decisions},
		ProposalKind: {finalSummary},
		PhaseKind:    {goals, nonGoals, acceptance, scopeImpact, ownership, dataFlow, tradeOffs, testStrategy},
	}[k]
	found := chapters{}
	for _, file := range files {
		p := readPage(file, new(Findings))
		found.gather(p, p.root, append([]topic{tasks, milestones}, wanted...))
	}
	excerpts := []Excerpt{}
	for _, t := range wanted {
		if text := found.text(t); text != "" {
			excerpts = append(excerpts, Excerpt{Heading: t.heading, Text: text})
		}
	}
	return excerpts
}
