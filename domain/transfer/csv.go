package transfer

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/proof"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/listing"
)

// byteOrderMark is how a spreadsheet knows UTF-8.
const byteOrderMark = "\ufeff"

// ExportTasks returns the tasks as CSV.
func (s *Service) ExportTasks(ctx context.Context, actor domain.Actor) (File, error) {
	return s.export(ctx, actor, "-tasks.csv", "text/csv; charset=utf-8", func(tx *store.Tx, out io.Writer) error {
		if _, err := io.WriteString(out, byteOrderMark); err != nil {
			return err
		}
		table := csv.NewWriter(out)
		table.UseCRLF = true
		const columns = "id title status ready priority proof owner phase parent depends_on labels paths criteria checks external_id " +
			"created_at updated_at body doubts"
		if err := table.Write(strings.Fields(columns)); err != nil {
			return err
		}
		if err := listing.EachWhole(ctx, tx, func(t task.Task) error { return table.Write(domain.Map(rowOf(t), escapeFormula)) }); err != nil {
			return err
		}
		table.Flush()
		return table.Error()
	})
}

func rowOf(t task.Task) []string {
	criteria, checks := make([]string, len(t.Criteria)), []string{}
	for i, criterion := range t.Criteria {
		if criteria[i] = criterion.Text; criterion.Check != "" {
			checks = append(checks, criterion.Check)
		}
	}
	doubts := domain.Map(t.Doubts, func(doubt proof.Doubt) string { return string(doubt.Code) + ": " + doubt.Message })
	return []string{
		t.ID.String(), t.Title, string(t.Status), fmt.Sprint(t.Ready), fmt.Sprint(t.Priority), string(t.Proof), textOf(t.OwnerAlias), textOf(t.Phase),
		textOf(t.Parent), domain.JoinIDs(t.DependsOn, " "), strings.Join(t.Labels, ", "), strings.Join(t.Paths, "\n"), strings.Join(criteria, "\n"),
		strings.Join(checks, "\n"), textOf(t.ExternalID), t.CreatedAt.Format(time.RFC3339), t.UpdatedAt.Format(time.RFC3339), t.Body,
		strings.Join(doubts, "\n"),
	}
}

func textOf[T any](value *T) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(*value)
}

// escapeFormula puts an apostrophe before what a spreadsheet would take for a formula. In a locale that parts cells at semicolons,
// it also starts one after each of those, and after each line break. An item of a list stays as it is if it could call nothing.
func escapeFormula(cell string) string {
	var safe strings.Builder
	for i, line := range strings.SplitAfter(cell, "\n") {
		for j, part := range strings.SplitAfter(line, ";") {
			start := strings.TrimLeftFunc(part, func(r rune) bool { return r == '"' || unicode.IsSpace(r) || !unicode.IsGraphic(r) })
			isItem := i > 0 && j == 0 && strings.HasPrefix(start, "- ") && !strings.ContainsAny(start, "(|!")
			if !isItem && (strings.IndexAny(start, "=+-@＝＋－＠") == 0 || (i+j == 0 && strings.IndexAny(part, "\t\r") == 0)) {
				safe.WriteByte('\'')
			}
			safe.WriteString(part)
		}
	}
	return safe.String()
}
