package document

import (
	"cmp"

	"github.com/sinaris/sinaris/domain"
)

// CheckKey refuses a key, as [domain.Key] gives it, that is empty or too long, or that could be taken for an id.
func CheckKey(noun, key string) error {
	refusal := domain.Errorf(domain.Invalid, "the key of a %s needs a letter or a digit", noun)
	isID := map[string]bool{
		"milestone": domain.ParseID[domain.MilestoneID](key) != 0,
		"proposal":  domain.ParseID[domain.ProposalID](key) != 0,
		"phase":     domain.ParseID[domain.PhaseID](key) != 0,
		"journey":   domain.ParseID[domain.JourneyID](key) != 0,
	}[noun]
	switch {
	case isID:
		refusal.Message = quote(key) + " cannot be the key of a " + noun + ", because it reads as the id of one"
	case key != "":
		return domain.CheckText(noun+"'s key", key, domain.MaxNameLength)
	}
	return refusal.Next("name it in a few words, such as json-output").With(domain.Details{Field: "key"})
}

// identity is what a proposal and a design have in common.
type identity struct {
	Key   string
	Title string
}

func (p *page) identity(kind Kind) identity {
	key := kind.Key(p.path)
	return identity{Key: key, Title: cmp.Or(p.title, key)}
}
