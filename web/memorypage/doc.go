// Package memorypage shows memories, the search of all knowledge, and what shaped a file.
package memorypage
