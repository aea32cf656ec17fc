package ops

import (
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/access"
	"github.com/sinaris/sinaris/handlers/wire"
)

// The operations on tokens, sign-in and the Hub itself.
var (
	TokenCreate = Body[access.TokenRequest, access.IssuedToken]{
		ID: "token.create", Route: "POST /api/tokens", Summary: "Make a token",
	}
	TokenList = Query[access.TokensRequest, domain.List[access.Token]]{
		ID: "token.list", Route: "GET /api/tokens", Summary: "List your tokens",
	}
	TokenRevoke = ByID[access.Token]{
		ID: "token.revoke", Route: "DELETE /api/tokens/{id}", Summary: "Revoke a token",
	}

	HubLogin = NoInput[wire.LoginLink]{
		ID: "hub.login", Route: "POST /api/login-links", Summary: "Make a one-time sign-in link",
	}
	HubVersion = NoInput[wire.HubVersion]{
		ID: "hub.version", Route: "GET /api/version", Summary: "Get the Hub's version",
	}

	LoginBegin = Body[access.DeviceRequest, access.Device]{
		ID: "login.begin", Route: "POST /api/logins", Summary: "Get a code for a person to confirm",
	}
	LoginClaim = Body[access.DeviceClaim, access.DeviceTokens]{
		ID: "login.claim", Route: "POST /api/logins/claim", Summary: "Get its tokens, once they have",
	}
)
