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
	request := workspace.SetRequest{
		Name:             v.editedSetting("name"),
		Lease:            v.editedSetting("lease"),
		Review:           (*domain.ReviewPolicy)(v.editedSetting("review")),
		ContextSnapshots: v.editedSwitch("context_snapshots"),
		RequireDesign:    v.editedSwitch("require_design"),
	}
	if request.ReviewLimit, err = v.editedLimit("review_limit"); err != nil {
		return err
	}
	if request.AttemptLimit, err = v.editedLimit("attempt_limit"); err != nil {
		return err
	}
	if request != (workspace.SetRequest{}) {
		_, err = p.services.Workspaces.Set(v.Context(), v.actor, request)
	}
	return err
}

// editedSetting is nil for one that holds what it held when the form was made.
func (v *visit) editedSetting(key string) *string {
	if v.PostFormValue(key) == v.PostFormValue(settingspage.WasPrefix+key) {
		return nil
	}
	return new(v.PostFormValue(key))
}

func (v *visit) editedSwitch(key string) *bool {
	if v.editedSetting(key) == nil {
		return nil
	}
	return v.postedSwitch(key)
}

func (v *visit) editedLimit(key string) (*int32, error) {
	text := v.editedSetting(key)
	if text == nil {
		return nil, nil //nolint:nilnil // In the request, nil leaves the limit as it is.
	}
	number, err := strconv.ParseInt(*text, 10, 32)
	if err != nil {
		return nil, domain.Errorf(domain.Invalid, "%s is a whole number", key).Next("use 0 for no limit")
	}
	return new(int32(number)), nil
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
