package ops

import (
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/domain/team"
	"github.com/sinaris/sinaris/handlers/wire"
)

// The operations on users, members and the audit log.
var (
	UserCreate = Body[team.UserRequest, team.UserResult]{
		ID: "user.create", Route: "POST /api/users", Summary: "Add a user or a service account",
	}
	UserList = Query[domain.Page, domain.List[team.User]]{
		ID: "user.list", Route: "GET /api/users", Summary: "List the Hub's users",
	}
	UserSet = ByIDBody[team.UserChange, team.UserResult]{
		ID: "user.set", Route: "PATCH /api/users/{id}", Summary: "Disable a user, or make one a Hub admin",
	}
	UserInvite = ByID[wire.Invitation]{
		ID: "user.invite", Route: "POST /api/users/{id}/invitation", Summary: "Make a link that sets a password",
	}

	MemberAdd = Body[team.MemberRequest, team.MemberResult]{
		ID: "member.add", Route: "POST /members", Summary: "Let a user in, or change their role",
	}
	MemberList = Query[domain.Page, domain.List[team.Member]]{
		ID: "member.list", Route: "GET /members", Summary: "List members",
	}
	MemberRemove = ByID[team.MemberResult]{
		ID: "member.remove", Route: "DELETE /members/{id}", Summary: "Remove a member, and free their claims",
	}

	AuditList = Query[audit.ListRequest, domain.List[audit.Entry]]{
		ID: "audit.list", Route: "GET /api/audit", Summary: "List the Hub's audit log, newest first",
	}
	AuditWorkspace = Query[audit.ListRequest, domain.List[audit.Entry]]{
		ID: "audit.workspace", Route: "GET /audit", Summary: "List the workspace's part of it",
	}
	AuditExport = Query[domain.Page, domain.List[audit.Entry]]{
		ID: "audit.export", Route: "GET /api/audit/export", Summary: "Read the whole chain, oldest first",
	}
	AuditVerify = Query[audit.VerifyRequest, audit.Verified]{
		ID: "audit.verify", Route: "GET /api/audit/verify", Summary: "Verify the chain",
	}
)
