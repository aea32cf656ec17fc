// Package workspacepage lists workspaces.
package workspacepage
