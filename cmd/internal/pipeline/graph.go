package pipeline

import (
	"fmt"
	"slices"

	"github.com/sinaris/sinaris/domain"
	record "github.com/sinaris/sinaris/domain/pipeline"
)

func indexOf(steps []record.Step, key string) int {
	return slices.IndexFunc(steps, func(step record.Step) bool { return step.Key == key })
}

// editorOf returns the first step that edits, or the zero value.
func editorOf(steps []record.Step) record.Step {
	if i := slices.IndexFunc(steps, func(step record.Step) bool { return step.Edits }); i >= 0 {
		return steps[i]
	}
	return record.Step{}
}

// ancestorsOf returns the keys of all that a step waits for, directly or not.
func ancestorsOf(steps []record.Step, step record.Step) map[string]bool {
	found := map[string]bool{}
	for queue := slices.Clone(step.Needs); len(queue) > 0; queue = queue[1:] {
		if key := queue[0]; !found[key] {
			found[key], queue = true, append(queue, steps[indexOf(steps, key)].Needs...)
		}
	}
	return found
}

// nextReady returns the index of the first step whose needs have all ended, or -1.
func nextReady(steps []record.Step) int {
	isUnended := func(key string) bool {
		status := steps[indexOf(steps, key)].Status
		return status == record.StepPending || status == record.StepRunning
	}
	return slices.IndexFunc(steps, func(step record.Step) bool {
		return step.Status == record.StepPending && !slices.ContainsFunc(step.Needs, isUnended)
	})
}

// withTeam returns the steps with a planner's recruits among them. Whatever waited for the planner waits for its advisers too.
func withTeam(steps []record.Step, planner string, team []record.Recruit) ([]record.Step, error) {
	grown, hasEditor := slices.Clone(steps), editorOf(steps).Edits
	for _, recruit := range team {
		step := record.Step{Key: recruit.Specialist, Specialist: recruit.Specialist, Instructions: recruit.Instructions, Status: record.StepPending}
		for _, needed := range recruit.Needs {
			if !slices.ContainsFunc(team, func(other record.Recruit) bool { return other.Specialist == needed }) {
				return nil, fmt.Errorf("the %s needs %.100q, who is not in the team", recruit.Specialist, needed)
			}
		}
		if recruit.Reviews && hasEditor {
			step.Needs, step.Round = append([]string{record.Checker}, recruit.Needs...), 1
		} else {
			step.Needs = append([]string{planner}, recruit.Needs...)
			for i, other := range steps {
				if slices.Contains(other.Needs, planner) {
					grown[i].Needs = append(slices.Clone(grown[i].Needs), step.Key)
				}
			}
		}
		grown = append(grown, step)
	}
	return grown, record.CheckGraph(grown)
}

// nextRound returns the steps of the first round again, to run after those of the last.
func nextRound(steps []record.Step) (round []record.Step) {
	last := record.LastRound(steps)
	number := last[0].Round + 1
	keyOf := func(key string) string {
		if steps[indexOf(steps, key)].Round == 0 {
			return key
		}
		return fmt.Sprint(key, "-", number)
	}
	for _, first := range steps {
		if first.Round != 1 {
			continue
		}
		step := record.Step{
			Key: keyOf(first.Key), Specialist: first.Specialist, Needs: domain.Map(first.Needs, keyOf), Instructions: first.Instructions,
			Edits: first.Edits, Round: number, Status: record.StepPending,
		}
		if step.Edits {
			step.Needs = endsOf(last)
		}
		round = append(round, step)
	}
	return round
}

// endsOf returns the keys of those steps for which none of the others waits.
func endsOf(steps []record.Step) (keys []string) {
	for _, step := range steps {
		if !slices.ContainsFunc(steps, func(other record.Step) bool { return slices.Contains(other.Needs, step.Key) }) {
			keys = append(keys, step.Key)
		}
	}
	return keys
}
