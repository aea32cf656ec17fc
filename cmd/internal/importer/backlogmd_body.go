package importer

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
)

var (
	// sectionMark is how Backlog.md finds its sections again.
	sectionMark     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*<!-- [A-Z_:]+:(BEGIN|END) -->\s*$`) })
	criterionNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^#\d+\s+`) })
	commentsForm    = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)(?:## Comments\s*)?<!-- COMMENTS:BEGIN -->\n(.*?)<!-- COMMENTS:END -->`)
	})
	commentHead = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(?:author: *(.*)\n)?created: *(.*)\n---$`) })
)

// readBacklogBody takes a task's criteria and comments out of its text, and leaves the rest as its body.
func (b *Backlog) readBacklogBody(record *importing.Record, text string) []fact {
	var body, ticked []string
	// heading is that of the criteria, which stays only if something else is under it.
	heading, inCriteria := "", false
	// wrapped is the lines of the last criterion, while more may follow.
	var wrapped *strings.Builder
	for l := range linesOf(b.takeComments(record, text)) {
		if wrapped != nil && l.continuesItem() {
			wrapped.WriteString(" " + strings.TrimSpace(l.text))
			record.Criteria[len(record.Criteria)-1].Text = wrapped.String()
			continue
		}
		wrapped = nil
		level, title := l.heading()
		box, isTicked := l.box()
		if level == 1 || level == 2 {
			heading, inCriteria = "", strings.HasPrefix(keyword(title), "acceptance_criteria")
		}
		switch isBlank := strings.TrimSpace(l.text) == ""; {
		case sectionMark().MatchString(l.text), isBlank && heading != "":
		case inCriteria && (level == 1 || level == 2):
			heading = l.text
		case inCriteria && box != "":
			wrapped = new(strings.Builder)
			wrapped.WriteString(criterionNumber().ReplaceAllString(box, ""))
			if record.Criteria = append(record.Criteria, task.Criterion{Text: wrapped.String()}); isTicked {
				ticked = append(ticked, fmt.Sprint(len(record.Criteria)))
			}
		case heading != "":
			body, heading = append(body, heading, "", l.text), ""
		default:
			body = append(body, l.text)
		}
	}
	if record.Body = domain.Prose(strings.Join(body, "\n")); record.Status == task.Done && len(ticked) == len(record.Criteria) {
		return nil
	}
	return []fact{{"Criteria that were ticked", scalar(strings.Join(ticked, ", "))}}
}

// takeComments leaves a section that it cannot read where it is.
func (b *Backlog) takeComments(record *importing.Record, text string) string {
	if !strings.Contains(text, "<!-- COMMENTS:BEGIN -->") {
		return text
	}
	found := commentsForm().FindStringSubmatchIndex(text)
	if found == nil {
		return text
	}
	all := text[found[2]:found[3]]
	heads := commentHead().FindAllStringSubmatchIndex(all, -1)
	if len(heads) == 0 || strings.TrimSpace(all[:heads[0][0]]) != "" {
		return text
	}
	for i, head := range heads {
		end := len(all)
		if i+1 < len(heads) {
			end = heads[i+1][0]
		}
		fields := commentHead().FindStringSubmatch(all[head[0]:head[1]])
		said := strings.TrimSuffix(domain.Prose(all[head[1]:end]), "\n---")
		record.Comments = append(record.Comments, importing.Comment{Author: fields[1], Body: said, CreatedAt: b.date(*record, fields[2])})
	}
	return text[:found[0]] + text[found[1]:]
}
