package pages

import (
	"net/http"
	"strings"

	"github.com/a-h/templ"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
	"github.com/sinaris/sinaris/domain/task/verification"
	"github.com/sinaris/sinaris/web"
)

func (p *Pages) review(v *visit) error {
	ctx, tasks := v.Context(), p.services.Lifecycle
	request := v.postedReview()
	var err error
	if v.PostFormValue("verdict") == "approve" {
		_, err = tasks.Approve(ctx, v.actor, v.reference(), request)
	} else {
		_, err = tasks.RequestChanges(ctx, v.actor, v.reference(), request)
	}
	return p.backToTask(v, err)
}

func (v *visit) postedReview() lifecycle.ReviewRequest {
	return lifecycle.ReviewRequest{Message: v.PostFormValue("message"), Attempt: v.postedAttempt(), Revision: v.postedRevision()}
}

// backToTask answers an act on the path's task: by going to it, or by showing it with the refusal.
func (p *Pages) backToTask(v *visit, err error) error {
	if err != nil {
		return p.taskWithNotice(v, err)
	}
	if id, isID := domain.ParseTaskID(v.reference()); isID {
		return v.redirect(v.links.Task(id))
	}
	return p.task(v)
}

func (p *Pages) waive(v *visit) error {
	var refusal *domain.Error
	if v.Method == http.MethodPost {
		_, err := p.services.Verification.Waive(v.Context(), v.actor, v.reference(), verification.WaiveRequest{Reason: v.PostFormValue("waive")})
		if err == nil {
			return p.backToTask(v, nil)
		}
		refusal = p.refusal(v, err)
	}
	return p.withTask(v, func(frame web.Frame, detail task.Detail) templ.Component {
		return web.WaiverPanel(frame, detail, v.PostFormValue("waive"), refusal)
	})
}

// postedReply has the chosen option, and then whatever was typed.
func (v *visit) postedReply() decision.Reply {
	reply := decision.Reply{Answer: strings.TrimSpace(v.PostFormValue("option") + "\n\n" + v.PostFormValue("answer"))}
	if v.PostForm.Has("allow") {
		reply.Allow = new(v.PostFormValue("allow") == "true")
	}
	return reply
}

// answer goes on to the decision's task, where what follows from the answer shows.
func (p *Pages) answer(v *visit) error {
	result, err := p.services.Lifecycle.Answer(v.Context(), v.actor, v.reference(), v.postedReply())
	switch {
	case err != nil:
		v.notice, v.url = p.refusal(v, err), v.links.Plan(v.reference())
		return p.framed(p.planPart)(v)
	case result.Task != nil:
		return v.redirect(v.links.Task(result.Task.ID))
	default:
		return v.redirect(v.links.Plan(result.Decision.ID.String()))
	}
}
