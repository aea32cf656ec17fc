package web

import (
	"fmt"
	"net/url"

	"github.com/dustin/go-humanize"

	"github.com/sinaris/sinaris/domain/pipeline"
	"github.com/sinaris/sinaris/domain/task"
)

// Pipelines is the list of runs.
func (l Links) Pipelines() string {
	return l.root() + "/pipelines"
}

// PipelineRun is one run.
func (l Links) PipelineRun(id string) string {
	return l.Pipelines() + "/" + url.PathEscape(id)
}

// layOutSteps returns a graph with a node for each step, in the steps' order.
func layOutSteps(steps []pipeline.Step) (g taskGraph) {
	byKey := map[string]*graphNode{}
	for _, step := range steps {
		byKey[step.Key] = &graphNode{}
		g.nodes = append(g.nodes, byKey[step.Key])
	}
	for i, step := range steps {
		for _, needed := range step.Needs {
			g.nodes[i].blockers, g.edges = append(g.nodes[i].blockers, byKey[needed]), append(g.edges, graphEdge{from: byKey[needed], to: g.nodes[i]})
		}
	}
	for _, column := range intoColumns(g.nodes) {
		g.place(column)
	}
	return g
}

// laneOfStep and laneOfPipeline borrow the icon of the task that would stand so.
func laneOfStep(step pipeline.Step) task.Lane {
	if step.HasObjection() {
		return "failed"
	}
	return map[pipeline.StepStatus]task.Lane{
		pipeline.StepPending: "ready", pipeline.StepRunning: "in_progress", pipeline.StepDone: "done",
		pipeline.StepFailed: "failed", pipeline.StepSkipped: "deferred",
	}[step.Status]
}

func laneOfPipeline(status pipeline.Status) task.Lane {
	switch status {
	case pipeline.Running:
		return "in_progress"
	case pipeline.AwaitingApproval:
		return "in_review"
	case pipeline.Ready, pipeline.Approved:
		return "ready"
	case pipeline.Completed, pipeline.Applied:
		return "done"
	case pipeline.Failed, pipeline.Interrupted:
		return "failed"
	default:
		return "cancelled"
	}
}

func spending(usage pipeline.Usage) string {
	text := humanize.Comma(usage.Tokens()) + " tokens"
	if usage.CostUSD > 0 {
		text += fmt.Sprintf(" · $%.2f", usage.CostUSD)
	}
	return text
}

// stepProgress is a step's second line in the graph.
func stepProgress(step pipeline.Step) string {
	switch {
	case step.Status != pipeline.StepDone || step.Output == nil:
		return sentence(string(step.Status))
	case step.Specialist == pipeline.Checker:
		return step.Output.Summary
	default:
		return step.Took().String() + " · " + spending(step.Usage)
	}
}
