package channel

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// View is a filter that is saved in a channel under a name.
type View struct {
	Name   string `json:"name"`
	Filter Filter `json:"filter,omitzero" required:"false"`
	Remove bool   `json:"remove,omitempty" doc:"Remove the view of that name instead."`
}

// ViewResult is the answer that carries one view.
type ViewResult struct {
	View View `json:"view"`
}

// SaveView saves, replaces or removes a view.
func (s *Service) SaveView(ctx context.Context, actor domain.Actor, name string, view View) (ViewResult, error) {
	if err := actor.Require(domain.Work); err != nil {
		return ViewResult{}, err
	}
	if err := checkWords("name", view.Name); err != nil {
		return ViewResult{}, err
	}
	return write(ctx, s, actor, name, "", func(w *writer) (ViewResult, error) {
		change, words := w.keepView, "saved the view "
		if view.Remove {
			change, words = w.dropView, "removed the view "
		}
		if err := change(ctx, view); err != nil {
			return ViewResult{}, err
		}
		_, err := w.log(ctx, Entry{Type: viewType, Body: words + view.Name}, view)
		return ViewResult{view}, err
	})
}

func (w *writer) keepView(ctx context.Context, view View) error {
	if _, err := view.Filter.params(ctx, w.tx, w.channel); err != nil {
		return err
	}
	filter, err := json.Marshal(view.Filter)
	if err != nil {
		return err
	}
	if err := w.tx.ViewSave(ctx, query.ViewSaveParams{WorkspaceID: w.channel.WorkspaceID, ChannelID: w.channel.ID, Name: view.Name, Filter: filter}); err != nil {
		return err
	}
	views, err := viewsOf(ctx, w.tx, w.channel)
	if err != nil {
		return err
	}
	return domain.CheckCount("views", len(views), domain.MaxListLength)
}

func (w *writer) dropView(ctx context.Context, view View) error {
	if _, err := savedFilter(ctx, w.tx, w.channel, view.Name); err != nil {
		return err
	}
	return w.tx.ViewDelete(ctx, w.channel.WorkspaceID, w.channel.ID, view.Name)
}

func viewsOf(ctx context.Context, tx *store.Tx, channel query.Channel) ([]View, error) {
	rows, err := tx.ViewList(ctx, tx.Actor.Workspace.ID, channel.ID)
	if err != nil {
		return nil, err
	}
	views := make([]View, len(rows))
	for i, row := range rows {
		views[i].Name = row.Name
		if err := json.Unmarshal(row.Filter, &views[i].Filter); err != nil {
			return nil, err
		}
	}
	return views, nil
}

func savedFilter(ctx context.Context, tx *store.Tx, channel query.Channel, name string) (Filter, error) {
	views, err := viewsOf(ctx, tx, channel)
	if err != nil {
		return Filter{}, err
	}
	i := slices.IndexFunc(views, func(view View) bool { return view.Name == name })
	if i < 0 {
		return Filter{}, domain.Errorf(domain.NotFound, "%s has no view %.100q", channel.Handle, name).Next("sinaris channel show %s", channel.Handle)
	}
	return views[i].Filter, nil
}
