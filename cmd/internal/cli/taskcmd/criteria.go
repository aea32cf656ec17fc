package taskcmd

import (
	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/domain/task"
)

func criteriaFlags(cmd *cobra.Command, target *[]task.Criterion) {
	var given []criteriaFlag
	add := func(flag criteriaFlag) {
		given = append(given, flag)
		*target = pairCriteria(given)
	}
	app.RepeatedFlag(cmd, "criterion", "", "`TEXT` that must be true for it to be done; repeatable",
		func(text string) { add(criteriaFlag{text: text}) })
	app.RepeatedFlag(cmd, "check", "", "the `COMMAND` that tests the criterion before it; repeatable",
		func(text string) { add(criteriaFlag{text: text, isCheck: true}) })
}

// criteriaFlag is one use of --criterion or --check.
type criteriaFlag struct {
	text    string
	isCheck bool
}

// pairCriteria matches checks with criteria. As many of each go in order; otherwise a check belongs
// to the criterion just before it, or stands alone.
func pairCriteria(given []criteriaFlag) []task.Criterion {
	var inOrder, byNeighbour []task.Criterion
	var checks []string
	for i, flag := range given {
		switch {
		case !flag.isCheck:
			inOrder = append(inOrder, task.Criterion{Text: flag.text})
			byNeighbour = append(byNeighbour, task.Criterion{Text: flag.text})
			continue
		case i > 0 && !given[i-1].isCheck:
			byNeighbour[len(byNeighbour)-1].Check = flag.text
		default:
			byNeighbour = append(byNeighbour, task.CriterionOf(flag.text))
		}
		checks = append(checks, flag.text)
	}
	if len(checks) != len(inOrder) {
		return byNeighbour
	}
	for i, check := range checks {
		inOrder[i].Check = check
	}
	return inOrder
}
