package domain

import "slices"

// Role is what a user is to a workspace. Each may do all that those before it may.
type Role string

// The roles.
const (
	Viewer     Role = "viewer"
	Member     Role = "member"
	Maintainer Role = "maintainer"
	Admin      Role = "admin"
)

// Roles returns them from least to most.
func Roles() []Role {
	return []Role{Viewer, Member, Maintainer, Admin}
}

// Covers reports whether the role may do all that another may.
func (r Role) Covers(other Role) bool {
	return slices.Index(Roles(), r) >= slices.Index(Roles(), other)
}
