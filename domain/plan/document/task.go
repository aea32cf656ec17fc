package document

import (
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/rework"
)

// Task is one task of a design. Its dependencies are references, which the caller resolves into Design.DependsOn.
type Task struct {
	rework.Design
	Place
	References []Value
}

// taskReader fills in a task from the statements under its heading. Those that are no field make its body.
type taskReader struct {
	*page
	task   Task
	fields []statement
	// hasCriterion counts one that is at fault too.
	hasCriterion bool
}

func (p *page) readTask(s *section) Task {
	r := taskReader{page: p, task: Task{Place: p.at(s.heading.first), Design: rework.Design{Content: task.Content{Priority: task.DefaultPriority}}}}
	r.readHeading(s.heading.text)
	statements := s.all()
	r.read(statements)
	r.task.Body = p.textOf(statements, r.fields)

	t := r.task
	if !r.hasCriterion {
		p.Add(t.Place, "missing_criterion", "the task "+quote(plain(s.heading.text, ""))+" has no criterion",
			"add `- Criterion: ...`, saying what must be true for it to be done")
	}
	p.check(t.Place, "too_long", domain.CheckText("task's text", t.Body, domain.MaxTextLength))
	for list, count := range map[string]int{"criteria": len(t.Criteria), "paths": len(t.Paths), "labels": len(t.Labels)} {
		p.check(t.Place, "too_many", domain.CheckCount(list, count, domain.MaxListLength))
	}
	return t
}

func (r *taskReader) readHeading(heading string) {
	key, title := keyed(heading)
	switch at := r.task.Place; {
	case strings.HasPrefix(heading, "~~"):
		r.Add(at, "misplaced_task", "the task "+quote(key)+" is struck out", "delete it to drop it")
	case key == "":
		r.Add(at, "missing_key", "the task "+quote(title)+" has no key", "write its heading as `key: title`; a later save finds the task by that key")
	case isPlaceholder(title):
		r.Add(at, "placeholder", "the task "+quote(key)+" has no title yet", "write its heading as `key: title`")
	default:
		r.check(at, "bad_key", CheckKey("task", key))
		r.check(at, "too_long", domain.CheckText("title", title, domain.MaxTitleLength))
	}
	r.task.Key, r.task.Title = key, title
}

func (r *taskReader) read(statements []statement) {
	for i := 0; i < len(statements); i++ {
		s := statements[i]
		label, text := s.label()
		if label == noLabel || label == blockingLabel {
			r.checkNotBrokenHeading(s)
			r.checkNotDisguised(s, statements[i+1:])
			r.read(s.below)
			continue
		}
		if text == "" && len(s.below) == 0 {
			s.below = headedBy(s, statements[i+1:])
			i += len(s.below)
		}
		r.fields = append(r.fields, s)
		r.readField(label, text, s)
	}
}

// checkNotDisguised catches a field or a task that is written in a way which would leave it in the body.
func (r *taskReader) checkNotDisguised(s statement, following []statement) {
	if own, _ := labelOf(s.text); s.kind == tableRow && (own == dependsOnLabel || own == criterionLabel) {
		r.Add(r.at(s.first), "misplaced_field", "a task's fields are not read from a table", "write it as a bullet, such as `- Depends on: other-key`")
	}
	if s.kind != prose || !r.hasCriterion || !strings.HasPrefix(s.text, "**") || !strings.HasSuffix(s.text, "**") {
		return
	}
	if key, title := keyed(s.text); key != "" && title != "" && len(following) > 0 && following[0].kind == item {
		if next, _ := following[0].label(); next != noLabel {
			r.Add(r.at(s.first), "misplaced_task", quote(s.text)+" reads as a task, but is not a heading", "start it with ###")
		}
	}
}

// headedBy returns what follows a bare label and belongs to it: a block of code, or, unless the label is in a list itself, a list.
func headedBy(label statement, following []statement) []statement {
	if len(following) > 0 && following[0].kind == code {
		return following[:1]
	}
	if end := slices.IndexFunc(following, func(s statement) bool { return s.kind != item || label.kind == item }); end >= 0 {
		return following[:end]
	}
	return following
}

// readField takes text for the field's value. If that is empty, each statement nested in it is one.
func (r *taskReader) readField(label label, text string, s statement) {
	if text != "" {
		r.add(label, Value{Place: r.at(s.first), Text: text}, s.kind == code)
	} else if len(s.below) == 0 && label == checkLabel {
		r.Add(r.at(s.first), "bad_check", "this check has no command", checkFix)
	}
	for _, nested := range s.below {
		own, ownText := nested.label()
		switch {
		case nested.kind == aside:
		case own != noLabel && own != blockingLabel:
			r.readField(own, ownText, nested)
		case text == "" || label == dependsOnLabel || label == pathsLabel:
			r.readField(label, nested.text, nested)
		default:
			r.appendNested(nested)
		}
	}
}

// appendNested adds what is nested in a criterion to its text.
func (r *taskReader) appendNested(s statement) {
	if count := len(r.task.Criteria); count > 0 {
		last := &r.task.Criteria[count-1]
		text := last.Text + "\n" + map[statementKind]string{item: "- " + s.text, prose: s.text, code: "```\n" + s.text + "```"}[s.kind]
		err := domain.CheckText("criterion", text, domain.MaxLineLength)
		if r.check(r.at(s.first), "too_long", err); err != nil {
			text = ""
		}
		last.Text = text
	}
	for _, nested := range s.below {
		if own, text := nested.label(); own != noLabel {
			r.readField(own, text, nested)
		} else {
			r.appendNested(nested)
		}
	}
}

func (r *taskReader) add(label label, v Value, isCode bool) {
	switch label {
	case dependsOnLabel:
		r.task.References = append(r.task.References, domain.Map(namesIn(v.Text), func(name string) Value { return Value{Place: v.Place, Text: name} })...)
	case labelsLabel:
		for _, name := range namesIn(v.Text) {
			r.check(v.Place, "too_long", domain.CheckText("label", name, domain.MaxNameLength))
			r.task.Labels = append(r.task.Labels, name)
		}
	case pathsLabel:
		for _, glob := range globsIn(v.Text) {
			r.check(v.Place, "bad_path", task.CheckPath(glob))
			r.task.Paths = append(r.task.Paths, glob)
		}
	case priorityLabel:
		priority, err := priorityIn(v.Text)
		r.check(v.Place, "bad_priority", err)
		r.task.Priority = priority
	case criterionLabel:
		r.addCriterion(v)
	case checkLabel:
		r.addCheck(v, isCode)
	case noLabel, blockingLabel:
	}
}

func (r *taskReader) addCriterion(v Value) {
	text, check := cutTrailingCheck(v.Text)
	if isPlaceholder(text) || isNone(text) {
		r.Add(v.Place, "placeholder", "this criterion says nothing yet", "say what must be true for the task to be done")
	}
	r.check(v.Place, "too_long", domain.CheckText("criterion", text, domain.MaxLineLength))
	r.hasCriterion, r.task.Criteria = true, append(r.task.Criteria, task.Criterion{Text: text})
	if check != "" {
		r.addCheck(Value{Place: v.Place, Text: check}, false)
	}
}

// addCheck gives the latest criterion its check. A second check repeats the criterion, since each has one.
func (r *taskReader) addCheck(v Value, isCode bool) {
	switch command := r.commandOf(v, isCode); {
	case command == "":
	case len(r.task.Criteria) == 0:
		r.Add(v.Place, "bad_check", "this check stands under no criterion", "nest it under the `- Criterion:` that it tests")
	default:
		if last := r.task.Criteria[len(r.task.Criteria)-1]; last.Check != "" {
			r.task.Criteria = append(r.task.Criteria, last)
		}
		r.task.Criteria[len(r.task.Criteria)-1].Check = command
	}
}
