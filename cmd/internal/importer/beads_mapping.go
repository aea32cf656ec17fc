package importer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/importing"
)

type beadsIssue struct {
	Type               string         `json:"_type"`
	ID                 string         `json:"id"`
	Title              string         `json:"title"`
	Description        string         `json:"description"`
	Design             string         `json:"design"`
	Notes              string         `json:"notes"`
	AcceptanceCriteria string         `json:"acceptance_criteria"`
	Status             string         `json:"status"`
	IssueType          string         `json:"issue_type"`
	Ephemeral          bool           `json:"ephemeral"`
	Priority           scalar         `json:"priority"`
	Labels             []string       `json:"labels"`
	Dependencies       []beadsEdge    `json:"dependencies"`
	CreatedAt          string         `json:"created_at"`
	UpdatedAt          string         `json:"updated_at"`
	ClosedAt           string         `json:"closed_at"`
	Comments           []beadsComment `json:"comments"`
	Assignee           scalar         `json:"assignee"`
	CreatedBy          scalar         `json:"created_by"`
	CloseReason        scalar         `json:"close_reason"`
	ExternalRef        scalar         `json:"external_ref"`
	DueAt              scalar         `json:"due_at"`
	Estimate           scalar         `json:"estimated_minutes"`

	line int
}

type beadsComment struct {
	Author    scalar `json:"author"`
	Text      scalar `json:"text"`
	CreatedAt scalar `json:"created_at"`
}

type beadsEdge struct {
	Target string `json:"depends_on_id"`
	Type   string `json:"type"`
}

func (i beadsIssue) isTombstone() bool {
	return keyword(i.Status) == "tombstone"
}

// beadsMapper turns issues into records.
type beadsMapper struct {
	Backlog
	present map[string]bool
	// otherEdges counts, by type, the edges that neither block nor set a parent.
	otherEdges map[string]int
}

func mapBeads(issues []beadsIssue) Backlog {
	issues = slices.DeleteFunc(issues, beadsIssue.isTombstone)
	m := beadsMapper{present: map[string]bool{}, otherEdges: map[string]int{}}
	for _, issue := range issues {
		m.present[issue.ID] = true
	}
	for _, issue := range issues {
		m.Records = append(m.Records, m.record(issue))
	}
	for _, kind := range slices.Sorted(maps.Keys(m.otherEdges)) {
		m.warn("links of the type %q block nothing; %d kept in the body alone", kind, m.otherEdges[kind])
	}
	if len(issues) == 0 {
		m.warn("the file holds no issues")
	}
	return m.Backlog
}

func (m *beadsMapper) record(issue beadsIssue) importing.Record {
	record := importing.Record{ExternalID: issue.ID, Place: fmt.Sprint("line ", issue.line), Title: issue.Title, Labels: issue.Labels}
	record.Status, record.Priority = m.statusOf(record, issue), m.priority(record, string(issue.Priority))
	record.CreatedAt, record.UpdatedAt, record.ClosedAt = m.date(record, issue.CreatedAt), m.date(record, issue.UpdatedAt), m.date(record, issue.ClosedAt)
	for _, comment := range issue.Comments {
		at := m.date(record, string(comment.CreatedAt))
		record.Comments = append(record.Comments, importing.Comment{Author: string(comment.Author), Body: string(comment.Text), CreatedAt: at})
	}
	facts := []fact{
		{"Assignee", issue.Assignee}, {"Created by", issue.CreatedBy}, {"Closed because", issue.CloseReason}, {"Reference", issue.ExternalRef},
		{"Due", issue.DueAt}, {"Estimate in minutes", issue.Estimate},
	}
	if keyword(issue.IssueType) != "task" {
		facts = slices.Insert(facts, 0, fact{"Type", scalar(issue.IssueType)})
	}
	facts = append(facts, m.link(&record, issue)...)
	record.Body = issue.Description + section("Design", issue.Design) + section("Notes", issue.Notes)
	addCriteria(&record, issue.AcceptanceCriteria)
	record.Body += factsSection("In beads", facts)
	return record
}

func (m *beadsMapper) statusOf(record importing.Record, issue beadsIssue) task.Status {
	// These types are the machinery of beads, and not work for anyone to claim.
	machinery := []string{"merge_request", "gate", "molecule", "message", "agent", "role", "rig"}
	switch {
	case keyword(issue.Status) == "closed":
		return task.Done
	case issue.Ephemeral, slices.Contains(machinery, keyword(issue.IssueType)):
		return task.Deferred
	}
	return m.status(record, issue.Status, map[string]task.Status{
		"open": task.Open, "blocked": task.Deferred, "deferred": task.Deferred, "pinned": task.Deferred,
		"in_progress": task.InProgress, "hooked": task.InProgress,
	})
}

// link gives a record its parent and dependencies, and returns the links that are neither.
func (m *beadsMapper) link(record *importing.Record, issue beadsIssue) (others []fact) {
	var parents []string
	for _, edge := range issue.Dependencies {
		switch target := strings.TrimSpace(edge.Target); keyword(edge.Type) {
		case "blocks":
			record.DependsOn = append(record.DependsOn, target)
		case "parent_child":
			parents = append(parents, target)
		default:
			m.otherEdges[edge.Type]++
			others = append(others, fact{"Link, " + edge.Type, scalar(target)})
		}
	}
	if len(parents) > 0 {
		record.Parent = parents[max(0, slices.IndexFunc(parents, func(id string) bool { return m.present[id] }))]
	}
	for _, other := range parents {
		if other != record.Parent {
			m.warnOf(*record, "has several parents; kept %s and dropped %s", record.Parent, other)
		}
	}
	return others
}
