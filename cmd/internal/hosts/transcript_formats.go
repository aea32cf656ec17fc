package hosts

import (
	"cmp"
	"encoding/json"
	"io"
	"strings"
	"time"

	"github.com/sinaris/sinaris/domain/activation"
)

// The roles of a transcript's lines.
const (
	byUser      = "user"
	byAssistant = "assistant"
	toolCall    = "tool_call"
	toolResult  = "tool_result"
)

// transcriptReader turns each host's records into lines. It shows what was said and done, and leaves out reasoning and hosts' own notes.
type transcriptReader struct {
	say   func(activation.Line)
	count int
	// seen holds the ids of what Gemini CLI has written once, and may write again.
	seen map[string]bool
}

func (r *transcriptReader) add(role, text string, at time.Time) {
	if strings.TrimSpace(text) != "" {
		r.count++
		r.say(activation.Line{Number: r.count, Role: role, Text: text, At: at})
	}
}

func (r *transcriptReader) addSpeech(role, text string, at time.Time) {
	if role == byUser || role == byAssistant {
		r.add(role, text, at)
	}
}

// content is a string, or a list of blocks.
type content []block

type block struct {
	Type, Text, Name string
	Input            json.RawMessage
	Content          content
}

func (c *content) UnmarshalJSON(value []byte) error {
	var text string
	if json.Unmarshal(value, &text) == nil {
		*c = content{{Type: "text", Text: text}}
		return nil
	}
	_ = json.Unmarshal(value, (*[]block)(c)) // What is neither holds no text.
	return nil
}

func (c content) String() string {
	var texts []string
	for _, b := range c {
		if b.Text != "" {
			texts = append(texts, b.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// claude reads Cursor's too, which has the role in place of the type.
func (r *transcriptReader) claude(record []byte) {
	var line struct {
		Type, Role string
		Timestamp  time.Time
		Message    struct{ Content content }
	}
	_ = json.Unmarshal(record, &line)
	for _, b := range line.Message.Content {
		switch b.Type {
		case "text":
			r.addSpeech(cmp.Or(line.Role, line.Type), b.Text, line.Timestamp)
		case "tool_use":
			r.add(toolCall, b.Name+" "+string(b.Input), line.Timestamp)
		case "tool_result":
			r.add(toolResult, b.Content.String(), line.Timestamp)
		}
	}
}

func (r *transcriptReader) codex(record []byte) {
	var line struct {
		Type      string
		Timestamp time.Time
		Payload   struct {
			Type, Role, Name, Arguments, Input string
			Content, Output                    content
		}
	}
	_ = json.Unmarshal(record, &line)
	switch p := line.Payload; {
	case line.Type != "response_item":
	case p.Type == "message":
		r.addSpeech(p.Role, p.Content.String(), line.Timestamp)
	case strings.HasSuffix(p.Type, "_call"):
		r.add(toolCall, cmp.Or(p.Name, p.Type)+" "+p.Arguments+p.Input, line.Timestamp)
	case strings.HasSuffix(p.Type, "_call_output"):
		r.add(toolResult, p.Output.String(), line.Timestamp)
	}
}

func (r *transcriptReader) copilot(record []byte) {
	var line struct {
		Type      string
		Timestamp time.Time
		Data      struct {
			Content, ToolName string
			Arguments         json.RawMessage
			Result            struct{ Content string }
			Error             struct{ Message string }
		}
	}
	_ = json.Unmarshal(record, &line)
	switch d := line.Data; line.Type {
	case "user.message", "assistant.message":
		r.add(strings.TrimSuffix(line.Type, ".message"), d.Content, line.Timestamp)
	case "tool.execution_start":
		r.add(toolCall, d.ToolName+" "+string(d.Arguments), line.Timestamp)
	case "tool.execution_complete":
		r.add(toolResult, cmp.Or(d.Result.Content, d.Error.Message), line.Timestamp)
	}
}

func (r *transcriptReader) gemini(record []byte) {
	var line struct {
		ID, Type  string
		Timestamp time.Time
		Content   content
		ToolCalls []struct {
			ID, Name string
			Args     json.RawMessage
			Result   []struct {
				FunctionResponse struct {
					Response struct{ Output, Error string }
				}
			}
		}
	}
	_ = json.Unmarshal(record, &line)
	once := func(id, role, text string) {
		if key := role + id; text != "" && !r.seen[key] {
			r.seen[key] = true
			r.add(role, text, line.Timestamp)
		}
	}
	if role, isSpeech := map[string]string{"user": byUser, "gemini": byAssistant}[line.Type]; isSpeech {
		once(line.ID, role, line.Content.String())
	}
	for _, call := range line.ToolCalls {
		once(call.ID, toolCall, call.Name+" "+string(call.Args))
		for _, result := range call.Result {
			once(call.ID, toolResult, cmp.Or(result.FunctionResponse.Response.Output, result.FunctionResponse.Response.Error))
		}
	}
}

// openCode reads what `opencode export` prints.
func (r *transcriptReader) openCode(export io.Reader) error {
	var all struct {
		Messages []struct {
			Info struct {
				Role string
				Time struct{ Created int64 }
			}
			Parts []struct {
				Type, Text, Tool string
				State            struct {
					Input         json.RawMessage
					Output, Error string
				}
			}
		}
	}
	err := json.NewDecoder(export).Decode(&all)
	for _, message := range all.Messages {
		at := time.UnixMilli(message.Info.Time.Created).UTC()
		for _, part := range message.Parts {
			switch part.Type {
			case "text":
				r.addSpeech(message.Info.Role, part.Text, at)
			case "tool":
				r.add(toolCall, part.Tool+" "+string(part.State.Input), at)
				r.add(toolResult, cmp.Or(part.State.Output, part.State.Error), at)
			}
		}
	}
	return err
}
