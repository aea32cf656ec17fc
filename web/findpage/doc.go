// Package findpage finds pages and records by name.
package findpage
