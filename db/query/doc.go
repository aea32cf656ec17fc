// Package query holds every SQL statement of the Hub, and the Go that sqlc generates from it.
// A query is named noun first, so the list sorts by resource. Edit the .sql files, then run make generate.
package query
