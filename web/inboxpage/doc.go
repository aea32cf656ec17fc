// Package inboxpage shows what waits on the viewer, with the forms that settle it.
package inboxpage
