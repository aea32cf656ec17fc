package pages

import (
	"context"
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/transfer"
	"github.com/sinaris/sinaris/domain/workspace"
	"github.com/sinaris/sinaris/handlers/wire"
	"github.com/sinaris/sinaris/web/layout"
	"github.com/sinaris/sinaris/web/settingspage"
)

func (p *Pages) mountSettings(r chi.Router) {
	const settings = workspaceRoute + "/settings"
	back := func(v *visit) string { return v.links.Settings() }
	r.Get(settings, p.show(p.settings))
	r.Post(settings, p.form(p.settings, back, p.saveSettings))
	r.Post(settings+"/{act:archive|unarchive|delete}", p.form(p.settings, back, p.archiveOrDelete))
	r.Get(settings+"/export", p.signedIn(download(p.services.Transfers.Export)))
	r.Get(settings+"/tasks.csv", p.signedIn(download(p.services.Transfers.ExportTasks)))
}

func (p *Pages) settings(v *visit, frame layout.Frame) (templ.Component, error) {
	if v.PostForm.Has("name") {
		return settingspage.Workspace(frame, v.PostForm), nil
	}
	result, err := p.services.Workspaces.Get(v.Context(), v.actor)
	return settingspage.Workspace(frame, settingspage.WorkspaceValues(result.Workspace)), err
}

// saveSettings sends only what was edited, so that someone else's change to another setting stands.
func (p *Pages) saveSettings(v *visit) (err error) {
	edited := func(key string) *string {
		if v.PostFormValue(key) == v.PostFormValue(settingspage.WasPrefix+key) {
			return nil
		}
		return new(v.PostFormValue(key))
	}
	request := workspace.SetRequest{Name: edited("name"), Lease: edited("lease"), Review: (*domain.ReviewPolicy)(edited("review"))}
	for key, target := range map[string]**bool{"context_snapshots": &request.ContextSnapshots, "require_design": &request.RequireDesign} {
		if edited(key) != nil {
			*target = v.postedSwitch(key)
		}
	}
	for key, target := range map[string]**int32{"review_limit": &request.ReviewLimit, "attempt_limit": &request.AttemptLimit} {
		if text := edited(key); text != nil {
			number, err := strconv.ParseInt(*text, 10, 32)
			if err != nil {
				return domain.Errorf(domain.Invalid, "%s is a whole number", key).Next("use 0 for no limit")
			}
			*target = new(int32(number))
		}
	}
	if request != (workspace.SetRequest{}) {
		_, err = p.services.Workspaces.Set(v.Context(), v.actor, request)
	}
	return err
}

func (p *Pages) archiveOrDelete(v *visit) (err error) {
	ctx, workspaces := v.Context(), p.services.Workspaces
	switch chi.URLParam(v.Request, "act") {
	case "archive":
		_, err = workspaces.Archive(ctx, v.actor)
	case "unarchive":
		_, err = workspaces.Unarchive(ctx, v.actor)
	default:
		if _, err = workspaces.Delete(ctx, v.actor, workspace.DeleteRequest{Name: v.PostFormValue("confirm")}); err == nil {
			v.url = "/workspaces"
		}
	}
	return err
}

func download(export func(context.Context, domain.Actor) (transfer.File, error)) func(*visit) error {
	return func(v *visit) error {
		file, err := export(v.Context(), v.actor)
		if err == nil {
			wire.SendFile(v.w, file)
		}
		return err
	}
}
