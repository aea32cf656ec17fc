package document

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sinaris/sinaris/domain"
)

const (
	lastOrder = 1_000_000
	taskFix   = "write each task under `## Tasks` as `### key: title`, with a line `- Criterion: ...`"
)

// Design is the design of one phase.
type Design struct {
	identity
	Milestone, Proposal Value
	// Order is nil unless the design gives its place among its milestone's phases.
	Order   *int32
	OrderAt Place
	// Tasks have keys that differ.
	Tasks []Task
}

// ReadDesign reads a clean file. Whether its references resolve, and whether they form a cycle, is left to the caller.
func ReadDesign(file File, findings *Findings) Design {
	p := readPage(file, findings)
	p.checkQuestions(p.root)
	design := Design{identity: p.identity(PhaseKind), Milestone: p.required("milestone", "KEY"), Proposal: p.reference("proposal")}
	design.Order, design.OrderAt = p.readOrder()

	sections := []topic{goals, nonGoals, acceptance, scopeImpact, ownership, dataFlow, tradeOffs, testStrategy}
	found := chapters{}
	found.gather(p, p.root, append(sections, tasks))
	found.require(p, sections...)
	design.Tasks = p.readTasks(found[tasks])

	p.checkStrayTasks(p.root)
	for _, t := range sections {
		for _, ch := range found[t] {
			p.checkStrayTasks(ch.section)
		}
	}
	return design
}

func (p *page) readOrder() (*int32, Place) {
	field := p.front.value("order")
	order, err := strconv.ParseInt(field.Text, 10, 32)
	switch {
	case field.Text == "":
	case err != nil || order < 0 || order > lastOrder:
		p.Add(field.Place, "bad_order", quote(field.Text)+" is not an order", "use a whole number from 0 to 1000000; lower runs first")
	default:
		return new(int32(order)), field.Place
	}
	return nil, field.Place
}

func (p *page) readTasks(chapters []chapter) (read []Task) {
	if len(chapters) == 0 {
		p.Add(p.at(1), "missing_section", `the section "Tasks" is missing, and Apply readiness needs at least one task`, taskFix)
		return nil
	}
	var headings []*section
	for _, ch := range chapters {
		headings = append(headings, p.taskHeadings(ch.section)...)
	}
	if len(headings) == 0 {
		p.Add(chapters[0].place(), "no_tasks", `the section "Tasks" has no task, and Apply readiness needs at least one`, taskFix)
	}
	if err := domain.CheckCount("tasks", len(headings), domain.MaxPhaseTasks); err != nil {
		p.Add(chapters[0].place(), "too_many", err.Error(), "split the design into several phases")
		return nil
	}

	seen, references, size := map[string]bool{}, 0, 0
	for _, heading := range headings {
		task := p.readTask(heading)
		if references += len(task.References); references > domain.MaxDependencies {
			p.check(task.Place, "too_many", domain.CheckCount("dependencies", references, domain.MaxDependencies))
			return nil
		}
		// Each further check repeats its criterion, so a short file can stand for a great deal of text.
		for _, criterion := range task.Criteria {
			size += len(criterion.Text)
		}
		switch {
		case size > domain.MaxDocumentBytes:
			p.Add(task.Place, "too_long", "with one for each check, the criteria are longer than a document may be", "split the design into several phases")
			return nil
		case task.Key == "":
		case seen[task.Key]:
			p.Add(task.Place, "duplicate_key", "two tasks have the key "+quote(task.Key), "give each a key of its own")
		default:
			seen[task.Key], read = true, append(read, task)
		}
	}
	return read
}

// taskHeadings returns the headings below a group that are tasks. A heading with tasks below it is a group too.
func (p *page) taskHeadings(group *section) (headings []*section) {
	for s := range allStatements(group.statements) {
		p.checkNotBrokenHeading(s)
		if label, _ := s.label(); label == criterionLabel && len(group.children) > 0 {
			p.Add(p.at(s.first), "misplaced_task", "this criterion belongs to no task: its heading has tasks below it", taskFix+"; tasks do not nest")
		}
	}
	for _, child := range group.children {
		if child.holdsTasks() {
			headings = append(headings, p.taskHeadings(child)...)
		} else {
			headings = append(headings, child)
		}
	}
	return headings
}

func (s *section) holdsTasks() bool {
	return slices.ContainsFunc(s.children, func(child *section) bool { return child.looksLikeTask() || child.holdsTasks() })
}

func (s *section) looksLikeTask() bool {
	key, title := keyed(s.heading.text)
	if label, _ := s.heading.label(); key == "" || title == "" || label != noLabel {
		return false
	}
	for statement := range allStatements(s.all()) {
		if label, _ := statement.label(); label == criterionLabel {
			return true
		}
	}
	return false
}

// checkStrayTasks catches a task that a wrong heading level has put outside "Tasks", where it would be lost in silence.
func (p *page) checkStrayTasks(parent *section) {
	for _, s := range parent.children {
		if s.level > 1 && !s.holdsTasks() && s.looksLikeTask() {
			p.Add(p.at(s.heading.first), "misplaced_task", quote(plain(s.heading.text, ""))+` reads as a task, but stands outside "Tasks"`,
				"move it there, one level below that heading; or, if it is no task, reword its criterion")
			continue
		}
		p.checkStrayTasks(s)
	}
}

func (p *page) checkNotBrokenHeading(s statement) {
	if s.kind == prose && strings.HasPrefix(s.text, "##") {
		p.Add(p.at(s.first), "misplaced_task", quote(s.text)+" is not a heading", "put a space after the # marks")
	}
}
