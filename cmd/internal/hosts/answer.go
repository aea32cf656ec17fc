package hosts

import (
	"cmp"
	"encoding/json"
	"os"
	"regexp"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
)

// Answer is what a host has printed of a [Run] so far.
type Answer struct {
	// Conversation is the one that it answered in.
	Conversation string
	// said is its last words, and problem the error that it reported, if any.
	said, problem string
	// Usage is nil if it gave none.
	Usage *activation.Reading
}

// printed is one JSON value of any host's output, as far as we read it.
type printed struct {
	Type      string `json:"type"`
	SessionID string `json:"session_id"`
	ThreadID  string `json:"thread_id"`
	// Matching ignores case, so this is Copilot's sessionId and OpenCode's sessionID.
	OtherID string `json:"sessionId"`

	Result   string   `json:"result"`
	Response string   `json:"response"`
	IsError  bool     `json:"is_error"`
	Errors   []string `json:"errors"`
	Error    *struct {
		Message string
		Data    struct{ Message string }
	}
	Item struct{ Type, Text string }
	Data struct{ Content, Message string }

	Cost  float64 `json:"total_cost_usd"`
	Usage *struct {
		Input       int64 `json:"input_tokens"`
		Output      int64 `json:"output_tokens"`
		CacheWrite  int64 `json:"cache_creation_input_tokens"`
		CacheRead   int64 `json:"cache_read_input_tokens"`
		CachedInput int64 `json:"cached_input_tokens"`
	}
	Stats struct {
		Models map[string]struct {
			Tokens struct{ Prompt, Candidates, Thoughts, Tool, Cached int64 }
		}
	}
	Part struct {
		Text   string
		Cost   float64
		Tokens struct {
			Input, Output, Reasoning int64
			Cache                    struct{ Read, Write int64 }
		}
	}
}

// Read takes in one JSON value of a host's output. A field that has changed its type is passed over, and the rest still count.
func (a *Answer) Read(host agent.Host, value []byte) {
	var p printed
	_ = json.Unmarshal(value, &p)
	a.Conversation = cmp.Or(a.Conversation, p.SessionID, p.ThreadID, p.OtherID)
	if p.Error != nil {
		a.problem = cmp.Or(p.Error.Message, p.Error.Data.Message, "it reported an error")
	}
	switch host {
	case agent.Codex:
		a.readCodex(p)
	case agent.Copilot:
		a.readCopilot(p)
	case agent.Gemini:
		a.readGemini(p)
	case agent.OpenCode:
		a.readOpenCode(p)
	default:
		a.readClaude(p)
	}
}

// readClaude serves for Cursor too, which prints the same result with no usage.
func (a *Answer) readClaude(p printed) {
	if a.said = cmp.Or(p.Result, a.said); p.IsError {
		a.problem = cmp.Or(p.Result, cmp.Or(p.Errors...), "it reported an error")
	}
	if u := p.Usage; u != nil {
		usage := activation.Usage{Input: u.Input + u.CacheWrite, Output: u.Output, Cached: u.CacheRead, Cost: p.Cost}
		a.Usage = &activation.Reading{Usage: usage, CostIsTotal: true}
	}
}

func (a *Answer) readCodex(p printed) {
	if p.Item.Type == "agent_message" {
		a.said = p.Item.Text
	}
	if u := p.Usage; u != nil {
		usage := activation.Usage{Input: max(u.Input-u.CachedInput, 0), Output: u.Output, Cached: u.CachedInput}
		a.Usage = &activation.Reading{Usage: usage, TokensAreTotal: true}
	}
}

func (a *Answer) readCopilot(p printed) {
	switch p.Type {
	case "assistant.message":
		a.said, a.problem = cmp.Or(p.Data.Content, a.said), ""
	case "session.error":
		a.problem = p.Data.Message
	}
}

func (a *Answer) readGemini(p printed) {
	a.said = p.Response
	for _, model := range p.Stats.Models {
		t := model.Tokens
		a.add(activation.Usage{Input: max(t.Prompt-t.Cached, 0) + t.Tool, Output: t.Candidates + t.Thoughts, Cached: t.Cached})
	}
}

func (a *Answer) readOpenCode(p printed) {
	switch t := p.Part.Tokens; p.Type {
	case "text":
		a.said = p.Part.Text
	case "step_finish":
		a.add(activation.Usage{Input: t.Input + t.Cache.Write, Output: t.Output + t.Reasoning, Cached: t.Cache.Read, Cost: p.Part.Cost})
	}
}

func (a *Answer) add(usage activation.Usage) {
	a.Usage = &activation.Reading{Usage: domain.ValueOr(a.Usage, activation.Reading{}).Plus(usage)}
}

// ReadUsageFile takes in what Copilot has written, if it has.
func (a *Answer) ReadUsageFile(path string) {
	var written struct {
		ModelMetrics map[string]struct {
			Usage struct{ InputTokens, OutputTokens, CacheReadTokens int64 }
		}
	}
	content, _ := os.ReadFile(path)
	_ = json.Unmarshal(content, &written)
	for _, model := range written.ModelMetrics {
		u := model.Usage
		a.add(activation.Usage{Input: max(u.InputTokens-u.CacheReadTokens, 0), Output: u.OutputTokens, Cached: u.CacheReadTokens})
		a.Usage.TokensAreTotal = true
	}
}

// Failure returns the error that the host reported, even if it did so as if that were the model's reply.
func (a *Answer) Failure() string {
	wroteNothing := a.Usage == nil || a.Usage.Output == 0
	if a.problem == "" && wroteNothing && regexp.MustCompile(`(?i)^.{0,100}\b(quota|(usage|rate|your) limit|credit balance)\b`).MatchString(a.said) {
		return a.said
	}
	return a.problem
}
