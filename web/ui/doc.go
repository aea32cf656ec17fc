// Package ui has the plain parts of pages: buttons, forms, times, icons, diffs and Markdown.
package ui
