package urls

// FindPath is the page that finds anything, under a workspace or outside any.
const FindPath = "/find"

// Find is that page in this workspace.
func (l Links) Find() string {
	return l.root() + FindPath
}
