package urls

// The paths at which a browser sets out to sign in: with a password, and by single sign-on.
const (
	LoginPath = "/login"
	SSOPath   = "/sso"
)
