package ops

// The operations that the router serves itself. OpenAPI does not list them.
var (
	// Health and Ready need no token.
	Health = NoInput[struct{}]{Route: "GET /healthz", IsTopLevel: true}
	Ready  = NoInput[struct{}]{Route: "GET /readyz", IsTopLevel: true}
	// Feed is a websocket that sends one event a message. It takes a [FeedQuery].
	Feed = Spec{Route: "GET /ws"}
)

// FeedQuery is the cursor from which [Feed] sends.
type FeedQuery struct {
	After int64 `query:"after"`
}
