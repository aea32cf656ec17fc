package importer

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/sinaris/sinaris/domain/task"
)

type beadsIssue struct {
	Type               string          `json:"_type"`
	ID                 string          `json:"id"`
	Title              string          `json:"title"`
	Description        string          `json:"description"`
	Design             string          `json:"design"`
	Notes              string          `json:"notes"`
	AcceptanceCriteria string          `json:"acceptance_criteria"`
	Status             string          `json:"status"`
	IssueType          string          `json:"issue_type"`
	Ephemeral          bool            `json:"ephemeral"`
	Priority           json.RawMessage `json:"priority"`
	Labels             []string        `json:"labels"`
	Dependencies       []beadsEdge     `json:"dependencies"`
	CreatedAt          string          `json:"created_at"`
	UpdatedAt          string          `json:"updated_at"`
	ClosedAt           string          `json:"closed_at"`

	line int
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
		m.warn("links of the type %q block nothing; %d left out", kind, m.otherEdges[kind])
	}
	if len(issues) == 0 {
		m.warn("the file holds no issues")
	}
	return m.Backlog
}

func (m *beadsMapper) warnOf(issue beadsIssue, format string, arguments ...any) {
	m.warn("line %d: %s %s", issue.line, issue.ID, fmt.Sprintf(format, arguments...))
}

func (m *beadsMapper) record(issue beadsIssue) task.Record {
	criteria, hasMore := splitCriteria(issue.AcceptanceCriteria)
	body := issue.Description + section("Design", issue.Design) + section("Notes", issue.Notes)
	if hasMore {
		body += section("Acceptance criteria", issue.AcceptanceCriteria)
	}
	record := task.Record{
		ExternalID: issue.ID,
		Place:      fmt.Sprintf("line %d", issue.line),
		Title:      issue.Title,
		Body:       body,
		Status:     m.status(issue),
		Priority:   m.priority(issue),
		Criteria:   criteria,
		Labels:     issue.Labels,
		CreatedAt:  m.date(issue, issue.CreatedAt),
		UpdatedAt:  m.date(issue, issue.UpdatedAt),
		ClosedAt:   m.date(issue, issue.ClosedAt),
	}
	record.Parent, record.DependsOn = m.edges(issue)
	return record
}

func (m *beadsMapper) status(issue beadsIssue) task.Status {
	// These types are the machinery of beads, and not work for anyone to claim.
	machinery := []string{"merge_request", "gate", "molecule", "message", "agent", "role", "rig"}
	switch status := keyword(issue.Status); {
	case status == "closed":
		return task.Done
	case issue.Ephemeral, slices.Contains(machinery, keyword(issue.IssueType)):
		return task.Deferred
	case status == "blocked", status == "deferred", status == "pinned":
		return task.Deferred
	case status == "in_progress", status == "hooked":
		return task.InProgress
	case status != "open" && status != "":
		m.warnOf(issue, "has the unknown status %q; imported as open", issue.Status)
	}
	return task.Open
}

func (m *beadsMapper) priority(issue beadsIssue) *int32 {
	written := strings.Trim(string(issue.Priority), `" `)
	if written == "" || written == "null" {
		return nil
	}
	priority, ok := parsePriority(written)
	if !ok {
		m.warnOf(issue, "has the unknown priority %s; imported without one", issue.Priority)
		return nil
	}
	return &priority
}

func (m *beadsMapper) date(issue beadsIssue, written string) time.Time {
	date, ok := parseDate(written)
	if !ok {
		m.warnOf(issue, "has the date %q, which is not of the form 2026-01-31T09:00:00Z; imported without it", written)
	}
	return date
}

func (m *beadsMapper) edges(issue beadsIssue) (parent string, dependsOn []string) {
	var parents []string
	for _, edge := range issue.Dependencies {
		switch target := strings.TrimSpace(edge.Target); keyword(edge.Type) {
		case "blocks":
			dependsOn = append(dependsOn, target)
		case "parent_child":
			parents = append(parents, target)
		default:
			m.otherEdges[edge.Type]++
		}
	}
	if len(parents) == 0 {
		return "", dependsOn
	}
	parent = parents[max(0, slices.IndexFunc(parents, func(id string) bool { return m.present[id] }))]
	for _, other := range parents {
		if other != parent {
			m.warnOf(issue, "has several parents; kept %s and dropped %s", parent, other)
		}
	}
	return parent, dependsOn
}
