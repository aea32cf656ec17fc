package api

func (a *api) knowledgeRoutes() {
	memories, knowledge := a.Services.Memories, a.Services.Knowledge
	route(a, operation("memory.add", "POST /memories", "Remember something"), withBody(memories.Add))
	route(a, operation("memory.list", "GET /memories", "List memories, newest first"), memories.List)
	route(a, operation("memory.query", "POST /memories/query", "Find the memories that bear on a text"), withBody(memories.Query))
	route(a, operation("memory.embed", "PUT /memories/{id}/embedding", "Give a memory a vector"), withIDAndBody(memories.Embed))
	route(a, operation("memory.forget", "DELETE /memories/{id}", "Delete a memory"), withID(memories.Forget))

	route(a, operation("knowledge.origin", "GET /origin", "Say which tasks, designs, proposals and decisions shaped a file"), knowledge.Origin)
	route(a, operation("knowledge.find", "GET /find", "Find anything by its id, or by pieces of its text"), knowledge.Find)
	route(a, operation("knowledge.search", "GET /knowledge", "Search tasks, designs, proposals, decisions and memories"), knowledge.Search)
	route(a, operation("knowledge.everywhere", "GET /api/knowledge", "Search them in every workspace that you may see"), knowledge.SearchEverywhere)
}
