package ops

import (
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/inbox"
)

// The operations on approvals, and all else that waits on a person.
var (
	ApprovalChains = NoInput[domain.List[approval.ChainResult]]{
		ID: "approval.chains", Route: "GET /approval-chains", Summary: "List who must approve what",
	}
	ApprovalSetChain = Body[approval.Chain, approval.ChainResult]{
		ID: "approval.set-chain", Route: "POST /approval-chains", Summary: "Set a chain, or with no stages clear it",
	}
	ApprovalList = Query[domain.Page, domain.List[approval.Request]]{
		ID: "approval.list", Route: "GET /approvals", Summary: "List requests for approval, newest first",
	}
	ApprovalShow = ByID[approval.Result]{
		ID: "approval.show", Route: "GET /approvals/{id}", Summary: "Get a request",
	}
	ApprovalApprove = ByIDBody[approval.VoteRequest, approval.Result]{
		ID: "approval.approve", Route: "POST /approvals/{id}/approve", Summary: "Add your approval",
	}
	ApprovalReject = ByIDBody[approval.VoteRequest, approval.Result]{
		ID: "approval.reject", Route: "POST /approvals/{id}/reject", Summary: "Stop this revision",
	}

	InboxList = Query[domain.Page, inbox.Inbox]{
		ID: "inbox.list", Route: "GET /inbox", Summary: "List what waits on you",
	}
)
