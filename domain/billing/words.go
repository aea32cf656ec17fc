package billing

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/sinaris/sinaris/domain"
)

// Money writes an amount that is in hundredths.
func Money(amount int64, currency string) string {
	return fmt.Sprintf("%s.%02d %s", humanize.Comma(amount/100), amount%100, currency)
}

// Bounds lists the tier's limits.
func (t Tier) Bounds() string {
	var bounds []string
	for _, resource := range Resources() {
		if limit, isLimited := t.Limits[resource]; isLimited {
			bounds = append(bounds, resource.Words()+": "+humanize.Comma(limit))
		}
	}
	return cmp.Or(strings.Join(bounds, ", "), "no limits")
}

func (u Usage) String() string {
	if u.Limit == nil {
		return humanize.Comma(u.Used)
	}
	return humanize.Comma(u.Used) + " of " + humanize.Comma(*u.Limit)
}

// Price writes the payment's amount.
func (p Payment) Price() string {
	return Money(p.Amount, p.Currency)
}

// Buys says what the payment is for.
func (p Payment) Buys() string {
	return domain.Counted(p.Months, "month") + " of " + p.Tier
}
