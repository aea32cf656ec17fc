// Package migrations holds the schema, as goose files that the Hub applies when it starts.
//
// Each file runs in one transaction, so an interrupted start leaves the previous version whole.
// There are no down migrations: the way back is a backup.
package migrations

import "embed"

// Files holds every migration, in its root.
//
//go:embed *.sql
var Files embed.FS
