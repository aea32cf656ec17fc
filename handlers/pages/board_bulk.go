package pages

import (
	"strings"

	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

// bulk changes the Board's selected tasks.
func (p *Pages) bulk(v *visit) error {
	request, err := v.postedBulk()
	if err == nil {
		_, err = p.services.Lifecycle.Bulk(v.Context(), v.actor, request)
	}
	if err == nil {
		return v.redirect(v.links.Board())
	}
	refusal := *p.refusal(v, err)
	refusal.Message = "Nothing was changed: " + refusal.Message
	v.notice = &refusal
	return p.board(v)
}

func (v *visit) postedBulk() (lifecycle.BulkRequest, error) {
	request := lifecycle.BulkRequest{Tasks: v.PostForm["task"], Action: task.Action(v.PostFormValue("act"))}
	if label := strings.TrimSpace(v.PostFormValue("label")); label != "" {
		request.Labels = []string{label}
	}
	if v.PostFormValue("priority") == "" {
		return request, nil
	}
	priority, err := task.ParsePriority(v.PostFormValue("priority"))
	request.Priority = &priority
	return request, err
}
