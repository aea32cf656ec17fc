// Package domain holds what every capability shares: coded errors, the actor and its permissions,
// limits and lists. Each package below it owns one capability, as a service and a set of pure rules.
//
// A service method takes an [Actor] and checks it before anything else. It works only in the actor's
// workspace, so no argument can reach into another. Its request and response types are the API's:
// their tags become the OpenAPI document and the CLI's schema.
package domain
