package pages

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/sinaris/sinaris/domain/task/listing"
	"github.com/sinaris/sinaris/web/boardpage"
	"github.com/sinaris/sinaris/web/layout"
)

const boardTimeout = 30 * time.Second

func (p *Pages) mountBoard(r chi.Router) {
	r.Get(workspaceRoute+"/board", p.signedIn(p.board))
	r.Post(workspaceRoute+"/board", p.signedIn(p.bulk))
}

func (p *Pages) board(v *visit) error {
	frame, err := p.frame(v)
	if err != nil {
		return err
	}
	return p.renderBoard(v, frame, "Board", nil)
}

// renderBoard shows the Board, with panel beside it if that is not nil.
func (p *Pages) renderBoard(v *visit, frame layout.Frame, title string, panel templ.Component) error {
	// The frame's seq was read as this actor, who may therefore see what anyone else was shown at that seq.
	key := fmt.Sprintf("%d %s", frame.Seq, v.links.Board())
	columns, err := p.boards.get(key, func() (renderedBoard, error) { return p.renderColumns(v) })
	if err != nil {
		return err
	}
	if !columns.nextLapse.IsZero() {
		frame.RefreshIn = min(frame.RefreshIn, max(columns.nextLapse.Sub(frame.Now), 0)+boardLifetime)
	}
	return v.render(boardpage.Page(frame, title+" · "+v.actor.Workspace.Name, columns.phases, templ.Raw(columns.html), panel))
}

func (p *Pages) renderColumns(v *visit) (renderedBoard, error) {
	// Other viewers may be waiting for this rendering, so it outlives the request that began it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(v.Context()), boardTimeout)
	defer cancel()
	board, err := p.services.Listing.Board(ctx, v.actor, v.links.View)
	if err != nil {
		return renderedBoard{}, err
	}
	phases, err := p.services.Plans.Names(ctx, v.actor)
	if err != nil {
		return renderedBoard{}, err
	}
	var html strings.Builder
	err = boardpage.Columns(v.links, board).Render(ctx, &html)
	return renderedBoard{html: html.String(), phases: phases, nextLapse: nextLapse(board)}, err
}

// nextLapse returns when a card will move to Ready with no event to say so, or the zero time.
func nextLapse(board listing.Board) (next time.Time) {
	for _, column := range board.Columns {
		for _, card := range column.Cards {
			if at := card.LeaseExpiresAt; at != nil && at.After(board.At) && (next.IsZero() || at.Before(next)) {
				next = *at
			}
		}
	}
	return next
}
