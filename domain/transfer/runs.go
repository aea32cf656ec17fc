package transfer

import (
	"encoding/json"
	"fmt"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/pipeline"
)

// runs checks the graph of each run of a pipeline, and holds only one at a time.
type runs struct {
	// waiting has the ids, as they are written, of those whose steps have not come yet.
	waiting map[string]bool
	current string
	steps   []pipeline.Step
}

func (r *runs) note(kind string, values map[string]json.RawMessage) error {
	if r.waiting == nil {
		r.waiting = map[string]bool{}
	}
	if kind == "pipeline_run" {
		r.waiting[string(values["id"])] = true
	}
	if kind != "pipeline_step" {
		return nil
	}
	if id := string(values["run_id"]); id != r.current {
		if err := r.checkCurrent(); err != nil {
			return err
		}
		if !r.waiting[id] {
			return fmt.Errorf("the steps of RUN-%.20s must stand together, after it", id)
		}
		delete(r.waiting, id)
		r.current, r.steps = id, nil
	}
	if err := domain.CheckCount("bytes in a step", len(values["step"]), 2*domain.MaxStepBytes); err != nil {
		return err
	}
	r.steps = append(r.steps, pipeline.Step{})
	if err := json.Unmarshal(values["step"], &r.steps[len(r.steps)-1]); err != nil {
		return err
	}
	return domain.CheckCount("steps", len(r.steps), domain.MaxSteps)
}

func (r *runs) checkCurrent() error {
	if err := pipeline.CheckGraph(r.steps); err != nil && r.current != "" {
		return fmt.Errorf("RUN-%.20s is wrong: %w", r.current, err)
	}
	return nil
}

func (r *runs) end() error {
	if len(r.waiting) > 0 {
		return fmt.Errorf("%s came with no steps", domain.Counted(len(r.waiting), "run"))
	}
	return r.checkCurrent()
}
