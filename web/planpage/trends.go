package planpage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/trend"
)

// measure is one of a chart's, with its length as a share of the whole width.
type measure struct {
	name, figure, tone string
	share              float64
}

func shareOf[N int64 | float64](part, whole N) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

func timeBars(t trend.Time) []measure {
	return domain.Map(t.Parts(), func(part trend.Part) measure {
		tone := map[string]string{trend.Working: "working", trend.Waiting: "waiting", trend.InReview: "review"}[part.Name]
		return measure{name: domain.Sentence(part.Name), figure: part.Length(), tone: tone, share: shareOf(part.Seconds, t.Working+t.Waiting+t.InReview)}
	})
}

func tryBars(t trend.Trends) []measure {
	return []measure{
		{name: "At the first try", figure: humanize.Comma(t.FirstTry), tone: "done", share: shareOf(t.FirstTry, t.Checked)},
		{name: "After a failure", figure: humanize.Comma(t.Checked - t.FirstTry), share: shareOf(t.Checked-t.FirstTry, t.Checked)},
	}
}

// costBars go by tokens if no host has given a price. The first cost is the highest.
func costBars(costs []trend.Cost) []measure {
	isPriced := slices.ContainsFunc(costs, func(cost trend.Cost) bool { return cost.Dollars > 0 })
	return domain.Map(costs, func(cost trend.Cost) measure {
		if isPriced {
			return measure{name: cost.Name(), figure: fmt.Sprintf("$%.2f", cost.Dollars), share: shareOf(cost.Dollars, costs[0].Dollars)}
		}
		return measure{name: cost.Name(), figure: humanize.Comma(cost.Tokens) + " tokens", share: shareOf(cost.Tokens, costs[0].Tokens)}
	})
}

// curveOf returns the points of the running total, in a box of 100 by 100.
func curveOf(t trend.Trends) string {
	points := make([]string, len(t.Done))
	for i, point := range t.Done {
		points[i] = fmt.Sprintf("%.1f,%.1f", 100*float64(i)/float64(len(t.Done)-1), 100-100*shareOf(point.Tasks, t.Total()))
	}
	return strings.Join(points, " ")
}
