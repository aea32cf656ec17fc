package documents

import (
	"errors"
	"io/fs"

	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
	"github.com/sinaris/sinaris/domain/plan/document"
)

// Draft is a template that has been written to the checkout.
type Draft struct {
	Key  string `json:"key"`
	Path string `json:"path"`
	// Next is the command that publishes it.
	Next string `json:"next"`
}

// DraftOf describes a template of some kind.
func DraftOf(kind document.Kind, template plan.Draft) Draft {
	return Draft{Key: template.Key, Path: template.Path, Next: kind.Command(template.Path)}
}

// WriteDraft writes the template that reserve gets from the Hub. It asks again while the path is that of a file which the Hub has not heard of.
// A checkout has one guide, so a second is refused.
func WriteDraft(env work.Env, kind document.Kind, reserve func() (plan.Draft, error)) (Draft, error) {
	if kind == document.GuideKind {
		if err := requireNoGuide(env); err != nil {
			return Draft{}, err
		}
	}
	taken := ""
	for {
		template, err := reserve()
		if err != nil {
			return Draft{}, err
		}
		err = env.PlanFiles().Create(template.File)
		if !errors.Is(err, fs.ErrExist) || template.Path == taken {
			return DraftOf(kind, template), err
		}
		taken = template.Path
	}
}

func requireNoGuide(env work.Env) error {
	present, err := env.PlanFiles().List(document.GuideKind)
	if len(present) > 0 {
		return domain.Errorf(domain.IDConflict, "this checkout has a guide already: %s", present[0]).Next("edit it, then run `sinaris guide publish`")
	}
	return err
}
