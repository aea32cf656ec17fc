package query

// Conn returns what the queries run on, for the few statements that are put together as they are needed.
func (q *Queries) Conn() DBTX {
	return q.db
}
