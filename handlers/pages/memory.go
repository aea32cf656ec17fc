package pages

import (
	"strings"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain/knowledge"
	"github.com/sinaris/sinaris/domain/memory"
	"github.com/sinaris/sinaris/web/layout"
	"github.com/sinaris/sinaris/web/memorypage"
)

func (p *Pages) mountMemory(r chi.Router) {
	back := func(v *visit) string { return v.links.Memory() }
	r.Get(workspaceRoute+"/memory", p.show(p.memory))
	r.Post(workspaceRoute+"/memory", p.form(p.memory, back, p.remember))
	r.Post(workspaceRoute+"/memory/{id}/forget", p.form(p.memory, back, p.forget))
	r.Get(workspaceRoute+"/knowledge", p.show(p.knowledge))
	r.Get(workspaceRoute+"/origin", p.show(p.origin))
}

func (p *Pages) memory(v *visit, frame layout.Frame) (_ templ.Component, err error) {
	view := memorypage.View{Search: strings.TrimSpace(v.FormValue("q"))}
	view.Draft = memorypage.Draft{Body: v.PostFormValue("body"), Files: v.PostFormValue("files"), Source: v.PostFormValue("source")}
	if view.Search == "" {
		view.Memories, err = p.services.Memories.List(v.Context(), v.actor, memory.ListRequest{Page: v.listPage()})
	} else {
		view.Memories, err = p.services.Memories.Query(v.Context(), v.actor, memory.QueryRequest{Text: view.Search, Limit: rowsOnPage})
	}
	return memorypage.Page(frame, view), err
}

func (p *Pages) remember(v *visit) error {
	request := memory.AddRequest{Body: v.PostFormValue("body"), Source: v.PostFormValue("source")}
	for path := range strings.SplitSeq(v.PostFormValue("files"), ",") {
		if strings.TrimSpace(path) != "" {
			request.Files = append(request.Files, memory.Tie{Path: path})
		}
	}
	_, err := p.services.Memories.Add(v.Context(), v.actor, request)
	return err
}

func (p *Pages) forget(v *visit) error {
	_, err := p.services.Memories.Forget(v.Context(), v.actor, v.pathID())
	return err
}

// knowledge holds still, since a search is too costly to repeat at every event.
func (p *Pages) knowledge(v *visit, frame layout.Frame) (templ.Component, error) {
	view := memorypage.SearchView{IsHere: v.FormValue("in") == memorypage.Here}
	view.Request = knowledge.SearchRequest{Text: strings.TrimSpace(v.FormValue("q")), Kind: knowledge.Kind(v.FormValue("kind"))}
	search := p.services.Knowledge.SearchEverywhere
	frame.IsStill = true
	if view.IsHere {
		search = p.services.Knowledge.Search
	}
	if view.Request.Text != "" {
		found, err := search(v.Context(), v.actor, view.Request)
		view.Matches = found.Items
		if err != nil {
			frame.Notice = p.refusal(v, err)
		}
	}
	return memorypage.Search(frame, view), nil
}

func (p *Pages) origin(v *visit, frame layout.Frame) (_ templ.Component, err error) {
	var origin knowledge.Origin
	typed := strings.TrimSpace(v.FormValue("path"))
	if typed != "" {
		if origin, err = p.services.Knowledge.Origin(v.Context(), v.actor, knowledge.OriginRequest{Path: typed}); err != nil {
			frame.Notice = p.refusal(v, err)
		}
	}
	return memorypage.Origin(frame, typed, origin), nil
}
