package runner

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/domain/agent"
)

const (
	// largestValue is the size at which a value of a host's output is given up. Those that we read are far smaller.
	largestValue = 16 << 20
	keptBytes    = 16 << 10
)

// output reads a host's standard output as it comes: JSON values, each on one line or indented over several, among any other text.
type output struct {
	host   agent.Host
	answer hosts.Answer
	// heard is called after each value.
	heard func(hosts.Answer)
	// other is the start of what was not JSON.
	other head

	value, line []byte
}

func (o *output) Write(more []byte) (int, error) {
	for part := range bytes.Lines(more) {
		if len(o.line) < largestValue {
			o.line = append(o.line, part...)
		}
		if bytes.HasSuffix(part, []byte("\n")) {
			o.endLine()
		}
	}
	return len(more), nil
}

func (o *output) endLine() {
	line := bytes.TrimRight(o.line, "\r\n")
	defer func() { o.line = o.line[:0] }()
	switch {
	case string(line) == "{", len(o.value) > 0 && len(o.value) < largestValue:
		o.value = append(o.value, line...)
		if string(line) == "}" {
			o.read(o.value)
			o.value = nil
		}
	case len(line) > 0:
		o.value = nil
		o.read(line)
	}
}

func (o *output) read(value []byte) {
	// Claude Code, when it is set to be verbose, prints all its messages as one list.
	var values []json.RawMessage
	switch {
	case !json.Valid(value):
		_, _ = o.other.Write(append(value, '\n')) // It takes all.
	case json.Unmarshal(value, &values) != nil:
		values = []json.RawMessage{value}
	}
	for _, value := range values {
		o.answer.Read(o.host, value)
		o.heard(o.answer)
	}
}

// head keeps the start of what is written to it, where a host says what went wrong.
type head struct {
	bytes []byte
}

func (h *head) Write(more []byte) (int, error) {
	h.bytes = append(h.bytes, more[:min(len(more), keptBytes-len(h.bytes))]...)
	return len(more), nil
}

func (h *head) String() string {
	return strings.TrimSpace(string(h.bytes))
}
