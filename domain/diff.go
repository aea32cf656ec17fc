package domain

import (
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// UnifiedDiff returns how two texts differ, under "---" and "+++" lines with their labels. It is empty if they are equal.
func UnifiedDiff(beforeLabel, afterLabel, before, after string) string {
	whole := diff.Diff(beforeLabel, []byte(before), afterLabel, []byte(after))
	return strings.TrimPrefix(string(whole), "diff "+beforeLabel+" "+afterLabel+"\n")
}
