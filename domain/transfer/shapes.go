package transfer

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/task"
)

// shapes checks the values that the database would store as they come, and the Hub could then not read.
type shapes struct {
	byField map[[2]string]func(json.RawMessage) error
	// runs holds the graph of each run of a pipeline, by its id as it is written.
	runs map[string][]pipeline.Step
}

func reads[T any](value json.RawMessage) error {
	return json.Unmarshal(value, new(T))
}

func textOfAtMost(limit int) func(json.RawMessage) error {
	return func(value json.RawMessage) error {
		var text string
		return errors.Join(json.Unmarshal(value, &text), domain.CheckText("text", text, limit))
	}
}

func newShapes() shapes {
	return shapes{runs: map[string][]pipeline.Step{}, byField: map[[2]string]func(json.RawMessage) error{
		{"task", "criteria"}: reads[[]task.Criterion], {"task_design", "design"}: reads[struct{ Criteria []task.Criterion }],
		{"attempt", "checkpoint"}: reads[task.Checkpoint], {"attempt", "change"}: reads[task.Change], {"attempt", "review"}: reads[task.Review],
		{"journey", "checkpoints"}: reads[[]document.Checkpoint], {"journey_run", "checkpoints"}: reads[[]evaluator.Checkpoint],
		{"pipeline_run", "patch"}: reads[pipeline.Patch], {"pipeline_run", "risk"}: reads[pipeline.Risk],
		{"channel_view", "filter"}: reads[channel.Filter], {"evidence", "media_type"}: isMediaType,
		// The log's indexes take these, and an event that they refused would hold up every workspace's feed.
		{"event", "type"}: textOfAtMost(domain.MaxNameLength), {"event", "actor"}: hasSession, {"event", "data"}: hasSession,
	}}
}

func hasSession(value json.RawMessage) error {
	var fields map[string]json.RawMessage
	if _ = json.Unmarshal(value, &fields); fields["session_id"] == nil {
		return nil
	}
	return reads[*uuid.UUID](fields["session_id"])
}

// isMediaType allows only what the Hub would itself have taken a file for, since it serves evidence as that.
func isMediaType(value json.RawMessage) error {
	var written string
	allowed := []string{"image/png", "image/jpeg", "image/gif", evaluator.TextType, evaluator.BinaryType}
	if err := json.Unmarshal(value, &written); err != nil || slices.Contains(allowed, written) {
		return err
	}
	return errors.New("evidence cannot be of that type")
}

func (s shapes) check(kind, field string, value json.RawMessage) error {
	switch check, hasShape := s.byField[[2]string{kind, field}]; {
	case kind == "event" && field == "actor":
		return errors.Join(check(value), reads[feed.Actor](value))
	case hasShape:
		return check(value)
	case field == "at" || strings.HasSuffix(field, "_at"):
		return reads[time.Time](value)
	case value[0] == '[' && field != "data" && field != "value":
		return isFlatList(value)
	}
	return nil
}

func isFlatList(value json.RawMessage) error {
	var items []json.RawMessage
	err := json.Unmarshal(value, &items)
	if slices.ContainsFunc(items, func(item json.RawMessage) bool { return item[0] == '[' || item[0] == 'n' }) {
		return errors.New("a list has a list or a null in it")
	}
	return err
}

func (s shapes) note(kind string, values map[string]json.RawMessage) error {
	switch kind {
	case "pipeline_run":
		id := string(values["id"])
		s.runs[id] = slices.Clip(s.runs[id]) // So that one with no steps is checked too.
	case "pipeline_step":
		var step pipeline.Step
		if err := json.Unmarshal(values["step"], &step); err != nil {
			return err
		}
		run := string(values["run_id"])
		s.runs[run] = append(s.runs[run], pipeline.Step{Key: step.Key, Specialist: step.Specialist, Needs: step.Needs})
	}
	return nil
}

func (s shapes) checkRuns() error {
	for id, steps := range s.runs {
		if err := pipeline.CheckGraph(steps); err != nil {
			return fmt.Errorf("RUN-%s is wrong: %w", id, err)
		}
	}
	return nil
}
