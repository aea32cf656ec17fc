package pages

import (
	"net/http"

	"github.com/a-h/templ"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/verification"
	"github.com/sinaris/sinaris/web/layout"
	"github.com/sinaris/sinaris/web/taskpage"
)

func (p *Pages) review(v *visit) error {
	ctx, tasks := v.Context(), p.services.Lifecycle
	request := v.postedReview()
	var err error
	if v.PostFormValue("verdict") == "approve" {
		_, err = tasks.Approve(ctx, v.actor, v.pathID(), request)
	} else {
		_, err = tasks.RequestChanges(ctx, v.actor, v.pathID(), request)
	}
	return p.backToTask(v, err)
}

func (v *visit) postedReview() lifecycle.ReviewRequest {
	return lifecycle.ReviewRequest{Message: v.PostFormValue("message"), Attempt: v.postedAttempt(), Revision: v.postedRevision()}
}

func (p *Pages) waive(v *visit) error {
	var refusal *domain.Error
	if v.Method == http.MethodPost {
		_, err := p.services.Verification.Waive(v.Context(), v.actor, v.pathID(), verification.WaiveRequest{Reason: v.PostFormValue("waive")})
		if err == nil {
			return p.backToTask(v, nil)
		}
		refusal = p.refusal(v, err)
	}
	return p.withTask(v, func(frame layout.Frame, detail task.Detail) templ.Component {
		return taskpage.WaiverPanel(frame, detail, v.PostFormValue("waive"), refusal)
	})
}
