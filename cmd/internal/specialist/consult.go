package specialist

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/llm"
	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/markdown"
	"github.com/sinaris/sinaris/domain/pipeline"
)

const (
	mostTurns        = 24
	mostCallsInATurn = 16
	mostReplyTokens  = 8192
	mostToolBytes    = 24 << 10
	// mostShownBytes bounds all that tools show in one step, so that no step can read a whole repository.
	mostShownBytes = 256 << 10
)

// Consultation is one step's conversation with a model.
type Consultation struct {
	Specialist Specialist
	// Assignment is Markdown: the goal, and what earlier steps have found.
	Assignment string
	Tools      []Tool
	Ask        func(context.Context, llm.Request) (llm.Reply, error)
	// Roster is whom a plan may recruit, and WantsDesign says that it must come with a design.
	Roster      []Specialist
	WantsDesign bool
	// Accept, if set, may refuse a result that is well formed. The model is told why.
	Accept func(pipeline.Output) error

	// ToolCalls counts those made so far.
	ToolCalls int
	shown     int
}

// Run goes on until the model gives a valid result. An answer that is malformed gets one chance of repair.
func (c *Consultation) Run(ctx context.Context) (pipeline.Output, error) {
	assignment, err := secrets.Redact(c.Assignment, os.Environ())
	if err != nil {
		return pipeline.Output{}, err
	}
	request := llm.Request{System: c.system(), Messages: []llm.Message{{Role: llm.User, Content: assignment}}, MaxTokens: mostReplyTokens}
	for turn, isRepair := 1, false; ; turn++ {
		reply, err := c.Ask(ctx, request)
		if err != nil {
			return pipeline.Output{}, err
		}
		var response string
		switch answer, fault := c.read(reply, c.isSpent(turn)); {
		case fault != nil && isRepair:
			return pipeline.Output{}, domain.Errorf(domain.Invalid, "%s (%s) answered wrongly, and again when told why: %.500s", reply.Provider, reply.Model, fault)
		case fault != nil:
			response, isRepair = "That answer cannot be used: "+fault.Error()+". Send it again, mended, as one JSON object.", true
		case len(answer.Calls) == 0:
			return *answer.Result, nil
		default:
			if response, isRepair = c.callAll(ctx, answer.Calls), false; c.isSpent(turn + 1) {
				response += "\n\nYou have no calls left. Send your result."
			}
		}
		request.Messages = append(request.Messages, llm.Message{Role: llm.Assistant, Content: reply.Text}, llm.Message{Role: llm.User, Content: response})
	}
}

func (c *Consultation) isSpent(turn int) bool {
	return turn >= mostTurns || c.shown >= mostShownBytes
}

func (c *Consultation) callAll(ctx context.Context, calls []call) string {
	sections := make([]string, len(calls))
	for i, each := range calls {
		outcome := "result"
		text, err := c.call(ctx, each)
		if err != nil {
			outcome, text = "error", err.Error()
		}
		sections[i] = fmt.Sprintf("## Call %d (%.100s): %s\n\n%s", i+1, domain.OneLine(each.Tool), outcome, markdown.Fenced(c.show(text)))
	}
	return strings.Join(sections, "\n\n")
}

func (c *Consultation) call(ctx context.Context, each call) (string, error) {
	i := slices.IndexFunc(c.Tools, func(tool Tool) bool { return tool.Name == each.Tool })
	switch {
	case i < 0:
		return "", fmt.Errorf("you have no tool %.100q", each.Tool)
	case c.shown >= mostShownBytes:
		return "", fmt.Errorf("it was not made: you have been shown the %d KiB that a step may see", mostShownBytes>>10)
	}
	c.ToolCalls++
	return c.Tools[i].Call(ctx, json.RawMessage(cmp.Or(string(each.Input), "{}")))
}

// show is the one way by which a tool's text reaches a model.
func (c *Consultation) show(text string) string {
	text, err := secrets.Redact(domain.Head(strings.ToValidUTF8(text, "?"), 2*mostToolBytes), os.Environ())
	if err != nil {
		return err.Error()
	}
	if len(text) > mostToolBytes {
		text = domain.Head(text, mostToolBytes) + "\n[cut here; ask for less at a time]"
	}
	c.shown += len(text)
	return cmp.Or(text, "(nothing)")
}
