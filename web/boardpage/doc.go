// Package boardpage shows the Board.
package boardpage
