package activation

import (
	"context"
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/store"
)

const (
	// MaxLineBytes is how much is shown of one line of a transcript.
	MaxLineBytes = 4_000
	// transcriptPatience is how long a runner has to answer.
	transcriptPatience = 15 * time.Second
)

// Line is one thing that was said or done in a conversation.
type Line struct {
	Number int       `json:"number" doc:"From 1."`
	Role   string    `json:"role" enum:"user,assistant,tool_call,tool_result"`
	Text   string    `json:"text" doc:"Its first 4,000 bytes, with secrets taken out."`
	Cut    bool      `json:"cut,omitempty"`
	At     time.Time `json:"at,omitzero"`
}

// TranscriptOrder asks a runner for some lines of a conversation.
type TranscriptOrder struct {
	ID           uuid.UUID    `json:"id"`
	Conversation Conversation `json:"conversation"`
	Before       int          `json:"before" doc:"Only lines of a lower number; 0 for the end."`
	Size         int          `json:"size"`
}

// TranscriptAnswer is the last lines that an order selects, newest first, or why there are none.
type TranscriptAnswer struct {
	Lines   []Line `json:"lines,omitempty" maxItems:"501"`
	Problem string `json:"problem,omitempty" maxLength:"4000"`
}

// Transcript has a session's runner read one page of its conversation, newest first. The Hub keeps none of it.
func (s *Service) Transcript(ctx context.Context, actor domain.Actor, name string, page domain.Page) (list domain.List[Line], err error) {
	if err := actor.Require(domain.Steer); err != nil {
		return list, err
	}
	tx := s.store.Direct(actor)
	ask := query.TranscriptAskParams{WorkspaceID: actor.Workspace.ID, ID: domain.NewID(), Now: tx.Now}
	if ask.Size, err = page.Open(&ask.Before); err != nil {
		return list, err
	}
	if ask.SessionID, err = readable(ctx, tx, name); err != nil {
		return list, err
	}
	answer, err := s.ask(ctx, tx, ask)
	switch {
	case err != nil:
		return list, err
	case answer.Problem != "":
		return list, domain.Errorf(domain.NotFound, "the runner cannot read that transcript: %s", answer.Problem).Next("sinaris agent show %.100s", name)
	}
	return domain.Cut(page, append([]Line{}, answer.Lines...), func(line Line) int { return line.Number })
}

// readable is the rule for who reads a transcript: its session's owner, or any member once the owner shares it.
func readable(ctx context.Context, tx *store.Tx, name string) (uuid.UUID, error) {
	session, err := agent.Find(ctx, tx, name)
	if err != nil {
		return uuid.Nil, err
	}
	if session.UserID != tx.Actor.UserID && !session.SharesTranscript {
		return uuid.Nil, domain.Errorf(domain.Forbidden, "the transcript of %s is for its owner alone", session.Alias).
			Next("they can share it with `sinaris agent set %s --share-transcript`", session.Alias)
	}
	if session.HostSessionID == nil {
		return uuid.Nil, domain.Errorf(domain.NotFound, "%s has no conversation of a host, and so no transcript", session.Alias).
			Next("sinaris agent show %s", session.Alias)
	}
	s, err := standingOf(ctx, tx, session)
	if err != nil {
		return uuid.Nil, err
	}
	if obstacles := s.runnerObstacles(call{}); len(obstacles) > 0 && obstacles[0].Code != noProgram {
		return uuid.Nil, obstacles[0].refusal()
	}
	return session.ID, nil
}

func (s *Service) ask(ctx context.Context, tx *store.Tx, ask query.TranscriptAskParams) (answer TranscriptAnswer, err error) {
	// A write that is cut short may have been stored all the same, and would then never be deleted.
	if err := tx.TranscriptAsk(context.WithoutCancel(ctx), ask); err != nil {
		return answer, err
	}
	var stored []byte
	if err = tx.FeedNudge(ctx, ask.WorkspaceID); err == nil {
		err = s.until(ctx, tx.Actor, transcriptPatience, func() (isDone bool, err error) {
			stored, err = tx.TranscriptGetAnswer(ctx, ask.WorkspaceID, ask.ID)
			return stored != nil, err
		})
	}
	// The request and its answer are deleted however the wait ended, since the Hub keeps no transcript.
	forgetErr := tx.TranscriptForget(context.WithoutCancel(ctx), ask.WorkspaceID, ask.ID, tx.Now.Add(-2*transcriptPatience))
	if err != nil {
		return answer, err
	}
	if forgetErr != nil {
		return answer, forgetErr
	}
	if stored == nil {
		return answer, domain.Errorf(domain.Timeout, "the session's runner did not answer").Next("see that `sinaris runner` is running on its machine")
	}
	return answer, json.Unmarshal(stored, &answer)
}

func transcriptOrders(ctx context.Context, tx *store.Tx, machine string) (orders []TranscriptOrder, err error) {
	rows, err := tx.TranscriptListAsked(ctx, query.TranscriptListAskedParams{
		WorkspaceID: tx.Actor.Workspace.ID, UserID: tx.Actor.UserID, Machine: machine, Since: tx.Now.Add(-transcriptPatience),
	})
	for _, row := range rows {
		orders = append(orders, TranscriptOrder{row.ID, conversationOf(row.Session), int(row.Before), int(row.Size)})
	}
	return orders, err
}

// Answered says whether anyone was still waiting for a transcript.
type Answered struct {
	Awaited bool `json:"awaited"`
}

// AnswerTranscript takes a runner's answer to an order.
func (s *Service) AnswerTranscript(ctx context.Context, actor domain.Actor, id string, answer TranscriptAnswer) (Answered, error) {
	if err := actor.Require(domain.Work); err != nil {
		return Answered{}, err
	}
	params := query.TranscriptAnswerParams{WorkspaceID: actor.Workspace.ID, UserID: actor.UserID}
	params.ID, _ = uuid.Parse(id) // Any other text is the id of none.
	var err error
	if params.Answer, err = json.Marshal(answer); err != nil {
		return Answered{}, err
	}
	tx := s.store.Direct(actor)
	answered, err := tx.TranscriptAnswer(ctx, params)
	if err != nil {
		return Answered{}, err
	}
	return Answered{answered > 0}, tx.FeedNudge(ctx, actor.Workspace.ID)
}
