package urls

import (
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/knowledge"
)

// Memory is the list of memories.
func (l Links) Memory() string {
	return l.root() + "/memory"
}

// Knowledge is the search of tasks, documents, decisions and memories.
func (l Links) Knowledge() string {
	return l.root() + "/knowledge"
}

// Origin tells what shaped a file. With no path it only asks for one.
func (l Links) Origin(path string) string {
	if path == "" {
		return l.root() + "/origin"
	}
	return WithParameter(l.root()+"/origin", "path", path)
}

// KnowledgeItem is the page of something that such a search has found.
func (l Links) KnowledgeItem(item knowledge.Item) string {
	switch item.Kind {
	case knowledge.Task:
		return l.Task(domain.ParseID[domain.TaskID](item.ID))
	case knowledge.Memory:
		return WithParameter(l.Memory(), "q", domain.Head(item.Title, 100)) + "#" + item.ID
	default:
		return l.Plan(item.ID)
	}
}
