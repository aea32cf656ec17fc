package pages

import (
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"
	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/inbox"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/web/inboxpage"
	"github.com/sinaris/sinaris/web/layout"
)

func (p *Pages) mountInbox(r chi.Router) {
	back := func(v *visit) string { return v.links.Inbox() }
	r.Get(workspaceRoute+"/inbox", p.show(p.inbox))
	r.Post(workspaceRoute+"/inbox/{id}", p.form(p.inbox, back, p.settle))
}

func (p *Pages) inbox(v *visit, frame layout.Frame) (templ.Component, error) {
	ctx := v.Context()
	all, err := p.services.Inbox.List(ctx, v.actor, domain.Page{Cursor: v.FormValue("cursor")})
	if err != nil {
		return nil, err
	}
	var askers, others []uuid.UUID
	for _, item := range all.Items {
		switch {
		case item.Session == nil:
		case item.IsAnswer():
			askers = append(askers, *item.Session)
		default:
			others = append(others, *item.Session)
		}
	}
	view := inboxpage.View{Inbox: all, Refused: v.pathID()}
	view.Draft = inboxpage.Draft{Answer: v.PostFormValue("answer"), Message: v.PostFormValue("message"), Body: v.PostFormValue("body")}
	if view.OnAnswer, err = p.services.Activation.Foresee(ctx, v.actor, true, askers); err != nil {
		return nil, err
	}
	frame.Forecasts, err = p.services.Activation.Foresee(ctx, v.actor, false, others)
	return inboxpage.Page(frame, view), err
}

// settle takes a form of an item.
func (p *Pages) settle(v *visit) error {
	item, err := p.services.Inbox.Find(v.Context(), v.actor, v.pathID())
	switch {
	case err != nil:
	case item.Kind == inbox.Decision:
		_, err = p.services.Lifecycle.Answer(v.Context(), v.actor, item.ID, v.postedReply())
	case item.Kind == inbox.Approval:
		err = p.vote(v)
	case item.Kind == inbox.Patch:
		err = p.decideRun(v)
	case item.Kind == inbox.SignOff:
		err = p.reviewRun(v, item.ID)
	case item.Place != nil:
		err = p.settleInChannel(v, *item.Place)
	case item.Trouble != nil:
		err = p.mend(v, *item.Trouble)
	default:
		err = p.settleTask(v, item.Task.String())
	}
	return err
}

func (p *Pages) settleTask(v *visit, id string) (err error) {
	ctx, tasks, blocker := v.Context(), p.services.Lifecycle, v.PostFormValue("blocker")
	review := v.postedReview()
	switch v.PostFormValue("act") {
	case "approve":
		_, err = tasks.Approve(ctx, v.actor, id, review)
	case "request-changes":
		_, err = tasks.RequestChanges(ctx, v.actor, id, review)
	case "acknowledge":
		_, err = p.services.Tasks.Acknowledge(ctx, v.actor, id, task.AcknowledgeRequest{Revision: v.postedRevision()})
	case "reopen":
		_, err = tasks.Reopen(ctx, v.actor, id)
	case "mend":
		_, err = p.services.Verification.Mend(ctx, v.actor, id)
	case "cancel":
		_, err = tasks.Cancel(ctx, v.actor, id)
	case "reopen-blocker":
		_, err = tasks.Reopen(ctx, v.actor, blocker)
	case "unblock":
		_, err = p.services.Tasks.Update(ctx, v.actor, id, task.UpdateRequest{Remove: task.Items{DependsOn: []string{blocker}}})
	default:
		err = noChoice()
	}
	return err
}

// settleInChannel takes a form with no button, as Ctrl+Enter sends it, for a reply.
func (p *Pages) settleInChannel(v *visit, place inbox.Place) (err error) {
	ctx, channels, id := v.Context(), p.services.Channels, place.ChannelID.String()
	act := v.PostFormValue("act")
	if act != "reply" && act != "" && v.PostFormValue("body") != "" {
		return domain.Errorf(domain.Invalid, "that would drop what you have typed").Next("press Reply, or clear the box")
	}
	switch act {
	case "read":
		_, err = channels.Read(ctx, v.actor, id, channel.ReadRequest{To: &place.ReadTo})
	case "resolve":
		_, err = channels.SetState(ctx, v.actor, id, channel.StateRequest{Key: place.Key, Resolve: true})
	default:
		_, err = channels.Append(ctx, v.actor, id, channel.AppendRequest{Body: v.PostFormValue("body"), Parent: place.Seq})
	}
	return err
}

func (p *Pages) mend(v *visit, trouble activation.Trouble) (err error) {
	request := activation.MendRequest{
		Trouble: trouble.ID(), Session: trouble.Session, Subject: v.PostFormValue("about"), Remedy: activation.Remedy(v.PostFormValue("act")),
	}
	if request.Remedy == activation.RaiseBudget {
		if request.Limit, err = strconv.ParseInt(v.PostFormValue("limit"), 10, 64); err != nil {
			return domain.Errorf(domain.Invalid, "a limit is a whole number").Next("use 0 for no limit")
		}
	}
	_, err = p.services.Activation.Mend(v.Context(), v.actor, request)
	return err
}
