package importer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
)

// masterFields are those that are read, in lower case.
var masterFields = strings.Fields(`id title description details teststrategy acceptancecriteria status priority dependencies
	labels tags createdat updatedat completedat assignee complexity`)

var masterStatuses = map[string]task.Status{
	"pending": task.Open, "in_progress": task.InProgress, "review": task.InReview, "done": task.Done, "completed": task.Done,
	"deferred": task.Deferred, "blocked": task.Deferred, "cancelled": task.Cancelled,
}

// values returns the items of a field that is a list, or the one value of any other.
func (t masterTask) values(field string) []string {
	list := make([]scalar, 1)
	if written := t.fields[field]; json.Unmarshal(written, &list) != nil {
		_ = json.Unmarshal(written, &list[0]) // It fails for a field that is absent.
	}
	return slices.DeleteFunc(domain.Map(list, func(s scalar) string { return strings.TrimSpace(string(s)) }), func(s string) bool { return s == "" })
}

// text makes a Markdown list of a field that is one.
func (t masterTask) text(field string) string {
	values := t.values(field)
	if len(values) > 1 {
		return "- " + strings.Join(values, "\n- ")
	}
	return strings.Join(values, "")
}

// addSiblings adds the tasks of one tag or parent. Each one's id is tag, then within, then its own.
func (b *Backlog) addSiblings(tag, within, parent string, siblings []masterTask) error {
	ids, records, named := make([]string, len(siblings)), make([]importing.Record, len(siblings)), map[string]string{}
	for i, t := range siblings {
		if ids[i] = t.text("id"); ids[i] == "" {
			ids[i] = fmt.Sprint("item-", i+1)
			b.warn("line %d: a task has no id; imported as %s", t.line, tag+within+ids[i])
		}
		records[i] = b.masterRecord(t, tag+within+ids[i])
		named[ids[i]] = cmp.Or(named[ids[i]], records[i].ExternalID)
	}
	for i, t := range siblings {
		record := records[i]
		record.Parent = parent
		record.DependsOn = domain.Map(t.values("dependencies"), func(reference string) string { return cmp.Or(named[reference], tag+reference) })
		if err := b.add(record); err != nil {
			return err
		}
		if err := b.addSiblings(tag, domain.Head(within+ids[i], domain.MaxTitleLength)+".", record.ExternalID, t.subtasks); err != nil {
			return err
		}
	}
	return nil
}

func (b *Backlog) masterRecord(t masterTask, id string) importing.Record {
	record := b.begin(fmt.Sprint("line ", t.line), id)
	record.Title, record.Labels = cmp.Or(t.text("title"), t.text("description")), append(t.values("labels"), t.values("tags")...)
	record.Status, record.Priority = b.status(record, t.text("status"), masterStatuses), b.priority(record, t.text("priority"))
	record.CreatedAt, record.UpdatedAt = b.date(record, t.text("createdat")), b.date(record, t.text("updatedat"))
	record.ClosedAt = b.date(record, t.text("completedat"))
	record.Body = t.text("description") + section("Details", t.text("details")) + section("Test strategy", t.text("teststrategy"))
	addCriteria(&record, t.text("acceptancecriteria"))
	record.Body += factsSection("In Task Master", []fact{{"Assignee", scalar(t.text("assignee"))}, {"Complexity", scalar(t.text("complexity"))}})
	return record
}
