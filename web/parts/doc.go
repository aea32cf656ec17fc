// Package parts draws the records that more than one page shows, such as a decision or a check.
package parts
