package ops

import (
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/knowledge"
	"github.com/sinaris/sinaris/domain/memory"
)

// The operations on memories and search.
var (
	MemoryAdd = Body[memory.AddRequest, memory.Result]{
		ID: "memory.add", Route: "POST /memories", Summary: "Remember something",
	}
	MemoryList = Query[memory.ListRequest, domain.List[memory.Memory]]{
		ID: "memory.list", Route: "GET /memories", Summary: "List memories, newest first",
	}
	MemoryQuery = Body[memory.QueryRequest, domain.List[memory.Memory]]{
		ID: "memory.query", Route: "POST /memories/query", Summary: "Find the memories that bear on a text",
	}
	MemoryEmbed = ByIDBody[memory.Embedding, memory.Result]{
		ID: "memory.embed", Route: "PUT /memories/{id}/embedding", Summary: "Give a memory a vector",
	}
	MemoryForget = ByID[memory.Result]{
		ID: "memory.forget", Route: "DELETE /memories/{id}", Summary: "Delete a memory",
	}

	KnowledgeOrigin = Query[knowledge.OriginRequest, knowledge.Origin]{
		ID: "knowledge.origin", Route: "GET /origin", Summary: "Say which tasks, designs, proposals and decisions shaped a file",
	}
	KnowledgeFind = Query[knowledge.FindRequest, domain.List[knowledge.Found]]{
		ID: "knowledge.find", Route: "GET /find", Summary: "Find anything by its id, or by pieces of its text",
	}
	KnowledgeSearch = Query[knowledge.SearchRequest, domain.List[knowledge.Match]]{
		ID: "knowledge.search", Route: "GET /knowledge", Summary: "Search tasks, designs, proposals, decisions and memories",
	}
	KnowledgeEverywhere = Query[knowledge.SearchRequest, domain.List[knowledge.Match]]{
		ID: "knowledge.everywhere", Route: "GET /api/knowledge", Summary: "Search them in every workspace that you may see",
	}
)
