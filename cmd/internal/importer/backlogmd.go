package importer

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/plan/document"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
)

// backlogFolders hold the tasks, and are read in this order.
var backlogFolders = []string{"tasks", "completed", "drafts", "archive/tasks", "archive/drafts"}

// backlogFields have a field of ours, or like ordinal only place a card. All others are listed in the body.
var backlogFields = strings.Fields(`id title status priority labels dependencies parent_task_id created_date updated_date completed_date ordinal`)

var backlogStatuses = map[string]task.Status{
	"to_do": task.Open, "todo": task.Open, "done": task.Done, "won't_do": task.Cancelled, "won’t_do": task.Cancelled, "cancelled": task.Cancelled,
	"draft": task.Deferred, "blocked": task.Deferred, "in_progress": task.InProgress, "review": task.InReview, "in_review": task.InReview,
}

func readBacklogMD(typed string, progress Progress) (Backlog, error) {
	given, err := locate(typed)
	if err != nil {
		return Backlog{}, err
	}
	home, only := backlogHome(given)
	return parseTree(home, only, func(t *tree) error {
		if err := parseBacklogMD(t, progress); err != nil || len(t.Records) > 0 {
			return err
		}
		if only != "" || t.find(".", "config.yml") == "" {
			return domain.Errorf(domain.Invalid, "%s holds no task of Backlog.md, which is a Markdown file with an id, directly in a folder such as tasks", typed).
				Next("give the project's root, or its backlog folder")
		}
		t.warn("%s holds no tasks yet", typed)
		return nil
	})
}

// backlogHome returns the backlog's folder, and which part of it was asked for.
func backlogHome(given string) (home, only string) {
	for _, name := range []string{"backlog", ".backlog"} {
		if isFolder(given, name) {
			return filepath.Join(given, name), ""
		}
	}
	folder := given
	if !isFolder(given) {
		folder, only = filepath.Dir(given), filepath.Base(given)
	}
	for _, part := range slices.Backward(append([]string{"archive"}, backlogFolders...)) {
		if home, isPart := strings.CutSuffix(folder, "/"+part); isPart && (part == "archive" || !isFolder(folder, "tasks")) {
			return home + "/", path.Join(part, only)
		}
	}
	return folder, only
}

// backlogIndex finds the task that a reference means.
type backlogIndex struct {
	byID, byNumbers map[string]string
	number          *regexp.Regexp
}

// numbersOf is the same for task-4.01, BACK-004.1 and 4.1.
func (x backlogIndex) numbersOf(id string) string {
	return strings.Join(domain.Map(x.number.FindAllString(id, -1), func(digits string) string { return cmp.Or(strings.TrimLeft(digits, "0"), "0") }), ".")
}

func (x backlogIndex) add(id, externalID string, isDraft bool) {
	x.byID[strings.ToLower(id)] = cmp.Or(x.byID[strings.ToLower(id)], externalID)
	if numbers := x.numbersOf(id); numbers != "" && !isDraft {
		x.byNumbers[numbers] = cmp.Or(x.byNumbers[numbers], externalID)
	}
}

// resolve leaves a reference to nothing as it is, for the Hub to warn of.
func (x backlogIndex) resolve(reference string) string {
	return cmp.Or(x.byID[strings.ToLower(reference)], x.byNumbers[x.numbersOf(reference)], reference)
}

func parseBacklogMD(t *tree, progress Progress) error {
	var files []string
	for _, folder := range backlogFolders {
		entries, err := t.list(folder)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if entry.IsDir() {
				t.warn("%s is a folder, in which Backlog.md looks for no tasks; left out", path.Join(folder, entry.Name()))
			} else if strings.EqualFold(path.Ext(entry.Name()), ".md") && !strings.HasPrefix(entry.Name(), "._") {
				files = append(files, path.Join(folder, entry.Name()))
			}
		}
	}
	index := backlogIndex{map[string]string{}, map[string]string{}, regexp.MustCompile(`\d+`)}
	advance := progress(int64(len(files)))
	for _, file := range files {
		if err := addBacklogFile(t, index, file); err != nil {
			return err
		}
		advance(1)
	}
	t.Records = slices.DeleteFunc(t.Records, func(record importing.Record) bool { return !t.isWanted(record.Place) })
	for i, record := range t.Records {
		t.Records[i].Parent, t.Records[i].DependsOn = index.resolve(record.Parent), domain.Map(record.DependsOn, index.resolve)
	}
	return nil
}

func addBacklogFile(t *tree, index backlogIndex, file string) error {
	text, err := t.read(file)
	head, body := document.SplitFrontMatter(text)
	if len(head) > maxListBytes {
		return tooLarge("the front matter of "+file, maxListBytes)
	}
	front := readFields(head)
	id, folder := front.one("id"), path.Dir(file)
	if id == "" {
		if text != "" && !strings.EqualFold(path.Base(file), "readme.md") {
			t.warn("%s has no id in its front matter; left out", file)
		}
		return err
	}
	record := t.begin(file, id)
	index.add(id, record.ExternalID, path.Base(folder) == "drafts")
	record.Title, record.Labels, record.Priority = front.one("title"), front.list("labels"), t.priority(record, front.one("priority"))
	record.Parent, record.DependsOn = front.one("parent_task_id"), front.list("dependencies")
	record.CreatedAt, record.UpdatedAt = t.date(record, front.one("created_date")), t.date(record, front.one("updated_date"))
	record.ClosedAt, record.Status = t.date(record, front.one("completed_date")), t.backlogStatus(record, folder, front.one("status"))
	facts := t.readBacklogBody(&record, body)
	for _, name := range slices.Sorted(maps.Keys(front)) {
		if name != "" && !slices.Contains(backlogFields, name) {
			facts = append(facts, fact{domain.Sentence(strings.ReplaceAll(name, "_", " ")), scalar(front.one(name))})
		}
	}
	record.Body += factsSection("In Backlog.md", facts)
	return t.add(record)
}

func (b *Backlog) backlogStatus(record importing.Record, folder, written string) task.Status {
	switch status := backlogStatuses[keyword(written)]; {
	case folder == "completed", status == task.Done:
		return task.Done
	case strings.HasPrefix(folder, "archive"), status == task.Cancelled:
		return task.Cancelled
	case folder == "drafts":
		return task.Deferred
	}
	return b.status(record, written, backlogStatuses)
}
