package importer

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
)

// featureFormat is one in which each folder is a task, with a checklist in its tasks.md.
type featureFormat struct {
	// what names its folders, for a refusal.
	what string
	// files are those of which any makes a folder a task. The first is the body.
	files []string
	// homes are where the folders may be, from the path that was given. archive, if set, is a folder of that.
	homes   []string
	archive string
	labelOf func(word string, nth int) string
}

func openSpec() featureFormat {
	numbered := regexp.MustCompile(`^\d+(\.\d+)*[A-Za-z]?$`)
	return featureFormat{
		what: "change of OpenSpec", files: []string{"proposal.md", "tasks.md"}, homes: []string{"openspec/changes", "changes"}, archive: "archive",
		labelOf: func(word string, nth int) string {
			if numbered.MatchString(word) {
				return word
			}
			return fmt.Sprint("item-", nth)
		},
	}
}

func specKit() featureFormat {
	numbered := regexp.MustCompile(`^T\d.*`)
	return featureFormat{
		what: "feature of Spec Kit", files: []string{"spec.md", "plan.md", "tasks.md"}, homes: []string{"specs"},
		labelOf: func(word string, _ int) string { return numbered.FindString(word) },
	}
}

func readOpenSpec(path string, progress Progress) (Backlog, error) {
	return openSpec().read(path, progress)
}

func readSpecKit(path string, progress Progress) (Backlog, error) {
	return specKit().read(path, progress)
}

func (f featureFormat) read(typed string, progress Progress) (Backlog, error) {
	given, err := locate(typed)
	if err != nil {
		return Backlog{}, err
	}
	home, only, isHome := f.place(given)
	backlog, err := parseTree(home, only, func(t *tree) error { return f.parse(t, progress) })
	switch {
	case err != nil || len(backlog.Records) > 0:
		return backlog, err
	case isHome:
		backlog.warn("%s holds no %s yet", typed, f.what)
		return backlog, nil
	}
	return backlog, domain.Errorf(domain.Invalid, "%s holds no %s, which is a folder with %s", typed, f.what, strings.Join(f.files, " or ")).
		Next("give the project's root, its %s, or one folder in that", f.homes[0])
}

// place returns the folder that holds all features, and which part of it was asked for. isHome says that it is the tool's own, even if empty.
func (f featureFormat) place(given string) (home, only string, isHome bool) {
	isFeatureFile := func(name string) bool { return slices.Contains(f.files, strings.ToLower(name)) }
	if !isFolder(given) && !isFeatureFile(filepath.Base(given)) {
		return filepath.Dir(given), filepath.Base(given), false
	} else if !isFolder(given) {
		given = filepath.Dir(given)
	}
	entries, _ := os.ReadDir(given) // If it cannot be listed, reading it says so.
	isFeature := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return isFeatureFile(entry.Name()) })
	isInHome := filepath.Base(filepath.Dir(given)) == path.Base(f.homes[0])
	for _, inside := range f.homes {
		if isFolder(given, inside) && (!isFeature || !isInHome) {
			return filepath.Join(given, inside), "", f.archive != ""
		}
	}
	if home = given; isFeature {
		home, only = filepath.Dir(given), filepath.Base(given)
	}
	if filepath.Base(home) == f.archive {
		home, only = filepath.Dir(home), path.Join(f.archive, only)
	}
	return home, only, false
}

func (f featureFormat) parse(t *tree, progress Progress) error {
	var folders []string
	for _, parent := range slices.Compact([]string{cmp.Or(f.archive, "."), "."}) {
		entries, err := t.list(parent)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if name := path.Join(parent, entry.Name()); name != f.archive {
				folders = append(folders, name)
			}
		}
	}
	advance := progress(int64(len(folders)))
	for _, folder := range folders {
		if advance(1); !slices.ContainsFunc(f.files, func(name string) bool { return t.find(folder, name) != "" }) {
			continue
		}
		if err := f.addFeature(t, folder); err != nil {
			return err
		}
	}
	return nil
}

func (f featureFormat) addFeature(t *tree, folder string) (err error) {
	name, isArchived, archivedOn := path.Base(folder), path.Dir(folder) == f.archive, time.Time{}
	if day, rest := name[:min(len(name), len("2006-01-02-"))], name[min(len(name), len("2006-01-02-")):]; isArchived && rest != "" {
		if archivedOn, err = time.Parse("2006-01-02-", day); err == nil {
			name = rest
		}
	}
	// One that is not asked for still takes its id, so that the others' are the same as in a whole import.
	record, at := t.begin(folder, name), len(t.Records)
	if !t.isWanted(folder) {
		return nil
	}
	record.Title, record.ClosedAt = name, archivedOn
	if record.Body, err = t.read(t.find(folder, f.files[0])); err != nil {
		return err
	}
	list := checklist{Backlog: &t.Backlog, file: t.find(folder, "tasks.md"), folder: record.ExternalID, labelOf: f.labelOf, unticked: task.Open}
	if isArchived {
		list.unticked = task.Cancelled
	}
	text, err := t.read(list.file)
	if err != nil {
		return err
	}
	if err := t.add(record); err != nil {
		return err
	}
	if err := list.read(text); err != nil {
		return err
	}
	boxes := t.Records[at+1:]
	if len(boxes) == 0 && list.file != "" {
		t.warn("%s has no checkbox that is a task; only its folder is imported", list.file)
	}
	for i := range boxes {
		boxes[i].ClosedAt = archivedOn
	}
	t.Records[at].Body += section("Not read as tasks", strings.Join(list.unread, "\n"))
	t.Records[at].Status = statusOfFolder(boxes, isArchived)
	return nil
}

func statusOfFolder(boxes []importing.Record, isArchived bool) task.Status {
	switch {
	case !isArchived && len(boxes) == 0:
		return task.Deferred
	case slices.ContainsFunc(boxes, func(box importing.Record) bool { return box.Status == task.Open }):
		return task.Open
	}
	return task.Done
}
