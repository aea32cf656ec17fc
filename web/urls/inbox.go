package urls

// Inbox is what waits on the viewer.
func (l Links) Inbox() string {
	return l.root() + "/inbox"
}
