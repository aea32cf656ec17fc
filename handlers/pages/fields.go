package pages

import (
	"cmp"
	"strconv"

	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan"
)

// pathID is the path's {id}.
func (v *visit) pathID() string {
	return chi.URLParam(v.Request, "id")
}

func (v *visit) number(field string) int64 {
	number, _ := strconv.ParseInt(cmp.Or(chi.URLParam(v.Request, field), v.FormValue(field)), 10, 64)
	return number
}

func (v *visit) listPage() domain.Page {
	return domain.Page{Limit: rowsOnPage, Cursor: v.FormValue("cursor")}
}

// postedSwitch is nil for one that the form does not have.
func (v *visit) postedSwitch(name string) *bool {
	if !v.PostForm.Has(name) {
		return nil
	}
	return new(v.PostFormValue(name) == "true")
}

// postedRevision is the revision that a form was made from. Without one it is 0, which conflicts.
func (v *visit) postedRevision() *int32 {
	revision, _ := strconv.ParseInt(v.PostFormValue("revision"), 10, 32)
	return new(int32(revision))
}

// postedAttempt is the attempt that a form is about, or nil if it names none.
func (v *visit) postedAttempt() *int32 {
	attempt, err := strconv.ParseInt(v.PostFormValue("attempt"), 10, 32)
	if err != nil {
		return nil
	}
	return new(int32(attempt))
}

func (v *visit) shownRevision() (plan.ShowRequest, error) {
	revision, err := strconv.ParseInt(cmp.Or(v.FormValue("revision"), "0"), 10, 32)
	if err != nil {
		return plan.ShowRequest{}, domain.Errorf(domain.NotFound, "there is no such revision")
	}
	return plan.ShowRequest{Revision: int32(revision), Diff: v.FormValue("diff") == "true"}, nil
}

func noChoice() error {
	return domain.Errorf(domain.Invalid, "the form does not say what to do").Next("press one of its buttons")
}
