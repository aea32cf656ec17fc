package importing

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/graph"
)

// importPlan is what an import will do. It is worked out without writing, so a dry run gives the same answer.
type importPlan struct {
	created, updated []*plannedTask
	skipped          int
	// redated are skipped because only their date has moved on. It is kept, to tell an older file by.
	redated []*plannedTask
	// renamed holds the new external id of each task whose record has been given another.
	renamed  map[int64]string
	edges    []graph.Edge
	warnings []string

	// mayFinish is false where an import must not get a task round its review chain.
	mayFinish bool
	sources   map[string]query.TaskSourceListRow
	ids       map[string]domain.TaskID
	names     map[domain.TaskID]string
	planned   map[domain.TaskID]*plannedTask
}

type plannedTask struct {
	Record
	id       domain.TaskID
	digest   []byte
	revision int32
	// drafters is set for a task that is updated.
	drafters task.Drafters
}

// planImport sorts records into new, changed and skipped, and numbers the new ones after lastID.
func planImport(records []Record, sources []query.TaskSourceListRow, lastID domain.TaskID, mayFinish bool) *importPlan {
	p := &importPlan{
		mayFinish: mayFinish,
		warnings:  []string{},
		sources:   map[string]query.TaskSourceListRow{},
		ids:       map[string]domain.TaskID{},
		names:     map[domain.TaskID]string{},
		planned:   map[domain.TaskID]*plannedTask{},
	}
	p.renamed = renumbered(records, sources)
	for _, source := range sources {
		if id, isRenamed := p.renamed[source.TaskID]; isRenamed {
			p.warnings = append(p.warnings, fmt.Sprintf("%s was %s, and is now %s", domain.TaskID(source.TaskID), source.ExternalID, id))
			source.ExternalID = id
		}
		p.sources[source.ExternalID] = source
		p.identify(source.ExternalID, domain.TaskID(source.TaskID))
	}
	byID := make(map[string]*Record, len(records))
	for i, record := range records {
		byID[record.ExternalID] = &records[i]
		if _, imported := p.sources[record.ExternalID]; !imported {
			lastID++
			p.identify(record.ExternalID, lastID)
		}
	}

	for _, record := range records {
		t := &plannedTask{Record: p.withoutDanglingEdges(record), id: p.ids[record.ExternalID]}
		t.digest, t.UpdatedAt = t.withPriorityFrom(byID).digest(), storableTime(t.UpdatedAt)
		source, imported := p.sources[record.ExternalID]
		t.revision = source.Revision + 1
		switch {
		case !imported:
			p.created, p.planned[t.id] = append(p.created, t), t
		case p.supersedes(t, source):
			p.updated, p.planned[t.id] = append(p.updated, t), t
		default:
			p.skipped++
			if bytes.Equal(t.digest, source.Digest) && t.UpdatedAt.After(domain.ValueOr(source.SourceUpdatedAt, time.Time{})) {
				p.redated = append(p.redated, t)
			}
		}
	}
	return p
}

func (p *importPlan) identify(externalID string, id domain.TaskID) {
	p.ids[externalID], p.names[id] = id, externalID
}

func (p *importPlan) warn(record Record, format string, arguments ...any) {
	p.warnings = append(p.warnings, record.name()+" "+fmt.Sprintf(format, arguments...))
}

func (p *importPlan) withoutDanglingEdges(record Record) Record {
	if record.Parent != "" && p.ids[record.Parent] == 0 {
		p.warn(record, "has the parent %s, which is not in this backlog; left without one", record.Parent)
		record.Parent = ""
	}
	record.DependsOn = slices.DeleteFunc(domain.Distinct(record.DependsOn), func(blocker string) bool {
		if p.ids[blocker] == 0 {
			p.warn(record, "depends on %s, which is not in this backlog; dependency dropped", blocker)
		}
		return p.ids[blocker] == 0
	})
	return record
}

// supersedes reports whether a record should replace the task that an earlier import made of it.
func (p *importPlan) supersedes(t *plannedTask, source query.TaskSourceListRow) bool {
	switch {
	case bytes.Equal(t.digest, source.Digest):
		return false
	case source.Revision != source.TaskRevision:
		p.warn(t.Record, "differs from its last import, but %s has been worked on here; left as it is", t.id)
		return false
	case source.SourceUpdatedAt != nil && !t.UpdatedAt.IsZero() && t.UpdatedAt.Before(*source.SourceUpdatedAt):
		p.warn(t.Record, "is older than what was imported before; %s left as it is", t.id)
		return false
	case t.Status == task.Done && !p.mayFinish:
		p.warn(t.Record, "is done, and under a review chain only an admin imports that; %s left as it is", t.id)
		return false
	}
	return true
}

// proposedEdges returns the parents and then the dependencies of every planned task, in reading order.
func (p *importPlan) proposedEdges(records []Record) []graph.Edge {
	var parents, dependencies []graph.Edge
	for _, record := range records {
		t := p.planned[p.ids[record.ExternalID]]
		if t == nil {
			continue
		}
		blockers := domain.Map(t.DependsOn, func(blocker string) domain.TaskID { return p.ids[blocker] })
		parents = append(parents, task.Links{Parent: p.ids[t.Parent]}.Edges(t.id)...)
		dependencies = append(dependencies, task.Links{DependsOn: blockers}.Edges(t.id)...)
	}
	return append(parents, dependencies...)
}

// admit keeps the proposed edges that are sound beside the stored ones, and warns of the rest.
func (p *importPlan) admit(stored []task.Summary, phaseOrder, proposed []graph.Edge) error {
	staying := slices.DeleteFunc(stored, func(t task.Summary) bool { return p.planned[t.ID] != nil })
	accepted, refused, err := graph.Admit(graph.Plain, append(task.EdgesOf(staying), phaseOrder...), proposed)
	if err != nil {
		return err
	}
	p.edges = accepted

	for _, refusal := range refused {
		t, target := p.planned[refusal.Edge.Task], p.nameOf(refusal.Edge.Target)
		cause := fmt.Sprintf("would nest it more than %d levels deep", domain.MaxNesting)
		if refusal.Cycle != nil {
			cause = "would make it wait for itself (" + task.DescribeCycle(refusal.Cycle, p.nameOf) + ")"
		}
		if refusal.Edge.Kind == graph.Parent {
			p.warn(t.Record, "has the parent %s, which %s; left without one", target, cause)
			t.Parent = ""
		} else {
			p.warn(t.Record, "depends on %s, which %s; dependency dropped", target, cause)
		}
	}
	return p.warnOfDeadlocks(staying)
}

// warnOfDeadlocks names the unfinished tasks that wait for one another through their parents. Their edges
// were valid where they came from, and only a person can say which one should go.
func (p *importPlan) warnOfDeadlocks(staying []task.Summary) error {
	finished := map[domain.TaskID]bool{}
	for _, t := range staying {
		finished[t.ID] = t.Status.IsFinished()
	}
	for id, t := range p.planned {
		finished[id] = t.Status.IsFinished()
	}
	live := func(edges []graph.Edge) []graph.Edge {
		return slices.DeleteFunc(edges, func(edge graph.Edge) bool { return finished[edge.Task] || finished[edge.Target] })
	}
	_, deadlocks, err := graph.Admit(graph.Strict, live(task.EdgesOf(staying)), live(slices.Clone(p.edges)))
	for _, deadlock := range deadlocks {
		p.warn(p.planned[deadlock.Edge.Task].Record, "waits for itself through a parent (%s); kept, and blocked until you remove a link",
			task.DescribeCycle(deadlock.Cycle, p.nameOf))
	}
	return err
}

func (p *importPlan) nameOf(id domain.TaskID) string {
	return cmp.Or(p.names[id], task.NodeName(id))
}

// contentOf gives a task with no priority of its own that of its nearest ancestor with one.
func (p *importPlan) contentOf(t *plannedTask) task.Content {
	c, source := t.content(), t
	for source.Priority == nil && source.Parent != "" {
		parent := source.Parent
		if source = p.planned[p.ids[parent]]; source == nil {
			c.Priority = p.sources[parent].Priority
			return c
		}
	}
	c.Priority = domain.ValueOr(source.Priority, task.DefaultPriority)
	return c
}
