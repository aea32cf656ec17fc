package dbtest

// loosenTimers has nothing to do, since macOS gathers timers itself.
func loosenTimers() {}
