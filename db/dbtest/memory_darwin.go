package dbtest

// memoryFolder finds nothing, since macOS keeps no folder in memory.
func memoryFolder() (path string, isUsable bool) {
	return "", false
}
