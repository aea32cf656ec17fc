package transfer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/domain/decision"
	"github.com/sinaris/sinaris/domain/evaluator"
	"github.com/sinaris/sinaris/domain/feed"
	"github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/task"
)

// shapes checks the values that the database would store as they come, and the Hub could then not read.
type shapes map[[2]string]func(json.RawMessage) error

// mostNestedBytes bounds a list or an object, which takes many times its size once it is read.
const mostNestedBytes = 8 << 20

func decodesAs[T any](value json.RawMessage) error {
	return json.Unmarshal(value, new(T))
}

func newShapes() shapes {
	return shapes{
		{"task", "criteria"}: decodesAs[[]task.Criterion], {"task_design", "design"}: decodesAs[struct{ Criteria []task.Criterion }],
		{"attempt", "checkpoint"}: decodesAs[task.Checkpoint], {"attempt", "change"}: decodesAs[task.Change], {"attempt", "review"}: decodesAs[task.Review],
		{"journey", "checkpoints"}: decodesAs[[]document.Checkpoint], {"journey_run", "checkpoints"}: decodesAs[[]evaluator.Checkpoint],
		{"pipeline_run", "patch"}: decodesAs[pipeline.Patch], {"pipeline_run", "risk"}: decodesAs[pipeline.Risk],
		{"channel_view", "filter"}: decodesAs[channel.Filter], {"evidence", "media_type"}: isMediaType, {"event", "actor"}: decodesAs[feed.Actor],
		{"proof", "doubts"}: areDoubts, {"decision", "dispute"}: decodesAs[decision.Dispute],
	}
}

func areDoubts(value json.RawMessage) error {
	var doubts proof.Doubts
	if err := json.Unmarshal(value, &doubts); err != nil {
		return err
	}
	return doubts.Check()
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
	switch check, hasShape := s[[2]string{kind, field}]; {
	case value[0] != '"' && len(value) > mostNestedBytes:
		return fmt.Errorf("it is over the limit of %d MiB", mostNestedBytes>>20)
	case hasShape:
		return check(value)
	case field == "at" || strings.HasSuffix(field, "_at"):
		return isTime(value)
	case value[0] == '[' && field != "data" && field != "value":
		return isFlatList(value)
	}
	return nil
}

// isTime refuses one that a zone takes out of the years that JSON can carry.
func isTime(value json.RawMessage) error {
	var moment time.Time
	if err := json.Unmarshal(value, &moment); err != nil {
		return err
	}
	_, err := moment.UTC().MarshalJSON()
	return err
}

func isFlatList(value json.RawMessage) error {
	decoder := json.NewDecoder(bytes.NewReader(value))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var item json.Token
		item, err = decoder.Token()
		if _, isNested := item.(json.Delim); isNested || item == nil {
			return errors.New("a list has a list, an object or a null in it")
		}
	}
	return err
}
