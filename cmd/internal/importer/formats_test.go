package importer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/importer"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
)

type files map[string]string

func (f files) write(t *testing.T, save func(string) string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range f {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(save(text)), 0o644))
	}
	return root
}

func asTyped(text string) string { return text }

func readAt(format, path string) (importer.Backlog, error) {
	formats := importer.Formats()
	i := slices.IndexFunc(formats, func(f importer.Format) bool { return f.Name == format })
	return formats[i].Read(path, func(int64) func(int) { return func(int) {} })
}

// read also sees that init would notice the files, and that Windows' way of saving them and each of some paths give the same.
func (f files) read(t *testing.T, format string, paths ...string) importer.Backlog {
	t.Helper()
	root := f.write(t, asTyped)
	backlog, err := readAt(format, root)
	require.NoError(t, err)
	assert.Equal(t, []string{format}, importer.InUse(root))
	root = f.write(t, func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") })
	for _, path := range paths {
		again, err := readAt(format, filepath.Join(root, path))
		require.NoError(t, err)
		assert.Equal(t, backlog, again, path)
	}
	return backlog
}

// summarise gives each record as its id, status, ^parent and dependencies.
func summarise(b importer.Backlog) []string {
	return domain.Map(b.Records, func(r importing.Record) string {
		return domain.OneLine(fmt.Sprint(r.ExternalID, " ", r.Status, " ", strings.TrimSuffix("^"+r.Parent, "^"), " ", strings.Join(r.DependsOn, " ")))
	})
}

const taggedTasks = `{"z": {"tasks": [
	{"subtasks": [{"id": 1, "title": "a", "status": "review", "subtasks": [{"id": "deep", "title": "d", "dependencies": [1, "2"]}]},
			{"id": 10, "title": "b", "status": "Blocked", "dependencies": [1, 1.10, "setup"], "parentId": 7},
			{"id": "10", "title": "c", "status": "wontfix"}],
		"id": 1, "title": "One", "status": "in-progress", "priority": "high", "details": "How", "acceptanceCriteria": "- x\n- y", "old": {"id": 9, "title": "no"}},
	null,
	{"id": "setup", "title": "Two", "status": "completed", "dependencies": null, "subtasks": null}],
	"metadata": {}},
"master": {"tasks": [{"id": 1, "title": "Other", "status": "cancelled", "dependencies": 2}]}, "version": 2}`

func TestTaskMasterKeepsTagsApartAndReadsIDsAsText(t *testing.T) {
	t.Parallel()
	b := files{".taskmaster/tasks/tasks.json": taggedTasks}.read(t, "taskmaster", ".taskmaster", ".taskmaster/tasks", ".taskmaster/tasks/tasks.json")

	assert.Equal(t, []string{
		"z:1 in_progress", "z:1.1 in_review ^z:1", "z:1.1.deep open ^z:1.1 z:1 z:2", "z:1.10 deferred ^z:1 z:1.1 z:1.10 z:setup", "z:1.10#2 open ^z:1",
		"z:setup done", "master:1 cancelled master:2",
	}, summarise(b))
	assert.Equal(t, []task.Criterion{{Text: "x"}, {Text: "y"}}, b.Records[0].Criteria)
	assert.Contains(t, b.Records[0].Body, "## Details\n\nHow")
	assert.Equal(t, []string{
		"line 6: something that is no task stands among the tasks; left out", "line 4: an earlier record has the id z:1.10; imported as z:1.10#2",
		`line 4: z:1.10#2 has the unknown status "wontfix"; imported as open`,
	}, b.Warnings)

	legacy := files{
		"tasks/tasks.json": `{"metadata": {"tasks": [{"id": 1}]}, "tasks": [{"id": 1, "title": "a", "status": "pending"}]}`,
	}.read(
		t,
		"taskmaster",
		"tasks",
	)
	assert.Equal(t, []string{"master:1 open"}, summarise(legacy))

	twins, err := importer.ParseTaskMaster(strings.NewReader(
		`{"tasks": [{"id": 3, "subtasks": [{"id": 1}]}, {"id": 3, "subtasks": [{"id": 1}, {"id": 2, "dependencies": [1]}]}]}`))
	require.NoError(t, err)
	assert.Equal(t, "master:3.2 open ^master:3#2 master:3.1#2", summarise(twins)[4])
}

const untidyTask = `---
id: 4.10
title: [Bug] It: breaks #12
assignee: @someone
status: in review
priority: High
labels: [a, "b"]
dependencies:
  - task-004.1
  - 'DRAFT-1'
  - task-1
parent_task_id: '7'
created_date: '2026-01-02 03:04'
---
## Description
<!-- SECTION:DESCRIPTION:BEGIN -->
Why.
<!-- SECTION:DESCRIPTION:END -->
## acceptance criteria
<!-- AC:BEGIN -->
- [x] #1 First
- [ ] Second
<!-- AC:END -->
## Definition of Done
- [ ] #1 Linted
## Comments

<!-- COMMENTS:BEGIN -->
author: @bot
created: 2026-01-03 10:00
---
Seen.
---
<!-- COMMENTS:END -->
`

func TestBacklogMDGoesByFrontMatterEvenIfThatIsNoYAML(t *testing.T) {
	t.Parallel()
	sample := files{
		"backlog/tasks/a.md": untidyTask, "backlog/tasks/b.MD": "---\nid: BACK-4.1\ntitle: >-\n  Folded\n  title\nstatus: Won't Do\n---\n",
		"backlog/tasks/readme.md": "# Tasks\n\nLike this:\n\n---\nid: example\n---\n", "backlog/completed/c.md": "---\nid: BACK-7\nstatus: To Do\n---\n",
		"backlog/drafts/d.md": "---\nid: draft-1\nstatus: To Do\n---\n", "backlog/archive/tasks/e.md": "---\nid: BACK-7\nstatus: Done\n---\n",
		"backlog/archive/drafts/f.md": "---\nid: draft-2\n---\n", "backlog/archive/milestones/m.md": "---\nid: m-1\n---\n",
	}
	b := sample.read(t, "backlog", "backlog")

	assert.Equal(t, []string{
		"4.10 in_review ^BACK-7 BACK-4.1 draft-1 task-1", "BACK-4.1 cancelled", "BACK-7 done", "draft-1 deferred", "BACK-7#2 done", "draft-2 cancelled",
	}, summarise(b))
	first := b.Records[0]
	assert.Equal(t, []string{"[Bug] It: breaks #12", "Folded title", "a", "b"}, append([]string{first.Title, b.Records[1].Title}, first.Labels...))
	assert.Equal(t, []task.Criterion{{Text: "First"}, {Text: "Second"}}, first.Criteria)
	assert.Equal(t, []importing.Comment{{Author: "@bot", Body: "Seen.", CreatedAt: time.Date(2026, 1, 3, 10, 0, 0, 0, time.UTC)}}, first.Comments)
	assert.Equal(
		t,
		"## Description\nWhy.\n## Definition of Done\n- [ ] #1 Linted\n\n## In Backlog.md\n\n- Criteria that were ticked: 1\n- Assignee: @someone",
		first.Body,
	)

	for part, want := range map[string][]string{"archive/tasks/e.md": summarise(b)[4:5], "archive": summarise(b)[4:], "drafts": summarise(b)[3:4]} {
		some, err := readAt("backlog", filepath.Join(sample.write(t, asTyped), "backlog", part))
		require.NoError(t, err)
		assert.Equal(t, want, summarise(some))
	}
}

const nestedBoxes = "## 1\n- [x] 1.1 First\n  More on it.\n  * [ ] 1.1.1 Inner\n\t+ [X] Unlabelled\n  - [ ] **1.1.2a:** Next\n" +
	"````\n```\n- [ ] 9 code\n````\n<!--\n- [ ] 9 comment -->\n- [P] legend\n## 2\n  - [ ] 1.1. Again\n"

func TestOpenSpecNestsBoxesAndCancelsWhatAnArchiveLeftUnticked(t *testing.T) {
	t.Parallel()
	sample := files{
		"openspec/changes/login/tasks.md": nestedBoxes, "openspec/changes/idea/proposal.md": "Why.", "openspec/changes/loose.md": "- [ ] 1 no",
		"openspec/changes/archive/2026-01-02-idea/tasks.md": "- [ ] 1 Dropped", "openspec/specs/a/tasks.md": "- [ ] 1 no",
	}
	b := sample.read(t, "openspec", "openspec", "openspec/changes")

	assert.Equal(t, []string{
		"idea done", "idea/1 cancelled ^idea", "idea#2 deferred", "login open", "login/1.1 done ^login", "login/1.1.1 open ^login/1.1",
		"login/item-3 done ^login/1.1.1", "login/1.1.2a open ^login/1.1 login/1.1.1", "login/1.1#2 open ^login login/1.1",
	}, summarise(b))
	assert.Equal(t, []string{"Why.", "More on it.\n\nListed under: 1", "Next"}, []string{b.Records[2].Body, b.Records[4].Body, b.Records[7].Title})

	one, err := readAt("openspec", filepath.Join(sample.write(t, asTyped), "openspec/changes/idea/proposal.md"))
	require.NoError(t, err)
	assert.Equal(t, []string{"idea#2 deferred"}, summarise(one))
}

const parallelBoxes = "# A\n- [x] T001 Set up\n- [ ] T002 [P] [US1] Left\n- [ ] Reviewed?\n- [ ] **T003** [P] Right\n" +
	"# B\n- [ ] [T004] [P] Later\n- [ ] T005-T006 Last\n"

func TestSpecKitRunsParallelBoxesAsOneStep(t *testing.T) {
	t.Parallel()
	b := files{"specs/1-a/tasks.md": parallelBoxes, "specs/1-a/checklists/tasks.md": "- [ ] T9 no", "specs/1-b/Tasks.md": "#### T021: A heading"}.
		read(t, "speckit", "specs")

	assert.Equal(t, []string{
		"1-a open", "1-a/T001 done ^1-a", "1-a/T002 open ^1-a 1-a/T001", "1-a/T003 open ^1-a 1-a/T001", "1-a/T004 open ^1-a 1-a/T002 1-a/T003",
		"1-a/T005-T006 open ^1-a 1-a/T004", "1-b deferred",
	}, summarise(b))
	assert.Equal(t, []string{"Left", "US1"}, append([]string{b.Records[2].Title}, b.Records[2].Labels...))
	assert.Equal(t, []string{"1-b/Tasks.md has no checkbox that is a task; only its folder is imported"}, b.Warnings)
}

func TestWhatLooksLikeATaskAndIsNoneIsWarnedOfAndKept(t *testing.T) {
	t.Parallel()
	const boxes = "- [x] T1 a\n- ```\n  - [ ] T9 code\n  ```\n- [ ] T2 b\n- [~] T3 c\n1. [ ] T4 d\n- [P] T8 legend\n```\n- [ ] T5 e\n"
	b := files{"specs/a/tasks.md": boxes}.read(t, "speckit")

	assert.Equal(t, []string{"a open", "a/T1 done ^a", "a/T2 open ^a a/T1"}, summarise(b))
	assert.Contains(t, b.Records[0].Body, "- [~] T3 c\n1. [ ] T4 d\n- [ ] T5 e")
	require.Len(t, b.Warnings, 3)
	assert.Contains(t, b.Warnings[0], "tasks.md:6 is no task")
	assert.Contains(t, b.Warnings[2], "tasks.md:9 opens a fence or comment that is never closed, which hides 1 task")

	tags, err := importer.ParseTaskMaster(strings.NewReader(`{"meta": {"tasks": [{"id": 1}]}, "odd": {"tasks": {"id": 1}}}`))
	require.NoError(t, err)
	assert.Equal(t, []string{"meta:1 open"}, summarise(tags))
	assert.Contains(t, tags.Warnings, "line 1: the tasks of the tag odd are no list; left out")
}

func TestBacklogMDKeepsOtherFieldsAndWrappedCriteria(t *testing.T) {
	t.Parallel()
	const file = "---\nid: a-1\ndue_date: 2026-02-01\nmodified_files: [a.go, b.go]\n---\n## Acceptance Criteria\n- [ ] #1 It goes\n  on here\n- [ ] #2 Next\n"
	first := files{"backlog/tasks/a.md": file}.read(t, "backlog").Records[0]

	assert.Equal(t, []task.Criterion{{Text: "It goes on here"}, {Text: "Next"}}, first.Criteria)
	assert.Contains(t, first.Body, "- Due date: 2026-02-01\n- Modified files: a.go, b.go")
}

func TestWhatIsNotOfTheFormatIsRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	for text, cause := range map[string]string{
		"": "object should start", "[]": "object should start", `{"name": "package"}`: `no list of "tasks"`, "{\"tasks\": [\n{,}]}": "line 2",
		`{"tasks": [{"id": 1}`: "unexpected end", `{"tasks": []} {}`: "after top-level", "{\"tasks\": [{\"title\": \"\xe9\"}]}": "UTF-8",
	} {
		_, err := importer.ParseTaskMaster(strings.NewReader(text))
		assert.Contains(t, domaintest.Refused(t, domain.Invalid, err).Message, cause, text)
	}
	root := files{"notes/a.md": "- [ ] T1 a", "specs/a/spec.md": "caf\xe9"}.write(t, asTyped)
	for _, format := range []string{"backlog", "openspec", "speckit"} {
		for _, path := range []string{"notes", "notes/a.md"} {
			_, err := readAt(format, filepath.Join(root, path))
			assert.Contains(t, domaintest.Refused(t, domain.Invalid, err).Message, "holds no")
		}
	}
	_, err := readAt("speckit", root)
	require.ErrorContains(t, err, "a/spec.md is not UTF-8")
}

func TestALinkThatLeavesTheBacklogIsNotRead(t *testing.T) {
	t.Parallel()
	root := files{"private": "secret", "specs/a/plan.md": ""}.write(t, asTyped)
	require.NoError(t, os.Symlink("../../private", filepath.Join(root, "specs/a/spec.md")))

	b, err := readAt("speckit", root)

	require.NoError(t, err)
	assert.Empty(t, b.Records[0].Body)
	assert.Contains(t, b.Warnings[0], "a/spec.md is no plain file")
}

func FuzzBeads(f *testing.F) {
	f.Add(`{"id": "a", "title": "t", "priority": 1, "acceptance_criteria": "- x", "created_at": "2026-01-02", "comments": [{"text": "c"}],` +
		`"dependencies": [{"depends_on_id": "b", "type": "parent-child"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		b, err := importer.ParseBeads(strings.NewReader(text))
		require.NotEqual(t, domain.Internal, domain.CodeOf(err))
		require.NotEqual(t, domain.Internal, domain.CodeOf(importing.ImportRequest{Format: "beads", Records: b.Records}.Check()))
	})
}

func FuzzTaskMaster(f *testing.F) {
	f.Add(taggedTasks)
	f.Fuzz(func(t *testing.T, text string) {
		b, err := importer.ParseTaskMaster(strings.NewReader(text))
		checkValid(t, b, err)
	})
}

func FuzzMarkdownBacklogs(f *testing.F) {
	for _, seed := range []string{untidyTask, nestedBoxes, parallelBoxes} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		root := files{"tasks/tasks.md": text}.write(t, asTyped)
		for _, format := range []string{"backlog", "openspec", "speckit"} {
			b, err := readAt(format, root)
			checkValid(t, b, err)
		}
	})
}

// checkValid wants a refusal with a code, or records that a Hub would take.
func checkValid(t *testing.T, b importer.Backlog, err error) {
	t.Helper()
	require.NotEqual(t, domain.Internal, domain.CodeOf(err))
	if err == nil {
		require.NoError(t, importing.ImportRequest{Format: "any", Records: b.Records}.Check())
	}
}
