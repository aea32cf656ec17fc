package pages

import (
	"strings"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain/knowledge"
	"github.com/sinaris/sinaris/domain/memory"
	"github.com/sinaris/sinaris/web"
)

func (p *Pages) mountKnowledge(r chi.Router, root string) {
	backToMemory := func(v *visit) string { return v.links.Memory() }
	r.Get(root+"/memory", p.page(p.framed(p.memory)))
	r.Post(root+"/memory", p.backTo(p.memory, backToMemory, p.remember))
	r.Post(root+"/memory/{id}/forget", p.backTo(p.memory, backToMemory, p.forget))
	r.Get(root+"/knowledge", p.page(p.framed(p.knowledge)))
	r.Get(root+"/origin", p.page(p.framed(p.origin)))
}

func (p *Pages) memory(v *visit, frame web.Frame) (_ templ.Component, err error) {
	view := web.MemoryView{Search: strings.TrimSpace(v.FormValue("q")), Typed: v.PostForm}
	if view.Search == "" {
		view.Memories, err = p.services.Memories.List(v.Context(), v.actor, memory.ListRequest{Page: v.listPage()})
	} else {
		view.Memories, err = p.services.Memories.Query(v.Context(), v.actor, memory.QueryRequest{Text: view.Search, Limit: rowsOnPage})
	}
	return web.MemoryPage(frame, view), err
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
	_, err := p.services.Memories.Forget(v.Context(), v.actor, v.reference())
	return err
}

// knowledge holds still, since a search is too costly to repeat at every event.
func (p *Pages) knowledge(v *visit, frame web.Frame) (templ.Component, error) {
	view := web.KnowledgeView{IsHere: v.FormValue("in") == web.Here}
	view.Request = knowledge.SearchRequest{Text: strings.TrimSpace(v.FormValue("q")), Kind: knowledge.Kind(v.FormValue("kind"))}
	search := p.services.Knowledge.SearchEverywhere
	if frame.IsStill = true; view.IsHere {
		search = p.services.Knowledge.Search
	}
	if view.Request.Text != "" {
		found, err := search(v.Context(), v.actor, view.Request)
		if view.Matches = found.Items; err != nil {
			frame.Notice = p.refusal(v, err)
		}
	}
	return web.KnowledgePage(frame, view), nil
}

func (p *Pages) origin(v *visit, frame web.Frame) (_ templ.Component, err error) {
	var origin knowledge.Origin
	typed := strings.TrimSpace(v.FormValue("path"))
	if typed != "" {
		if origin, err = p.services.Knowledge.Origin(v.Context(), v.actor, knowledge.OriginRequest{Path: typed}); err != nil {
			frame.Notice = p.refusal(v, err)
		}
	}
	return web.OriginPage(frame, typed, origin), nil
}
