// Package taskpage has the panels that open beside the Board: a task, and its forms.
package taskpage
