// Package work takes a task from its claim to its landing, in a checkout: it runs git and the checks, and tells the Hub.
//
// Each workflow is a plain function. All that it needs beside its request is in an [Env], so the CLI, the MCP server,
// the runner and pipelines share it, and a test calls it in-process. It prints nothing and reads no flag.
//
// A task is named by anything that the Hub takes for one: an id, an external id or "current".
//
// # Failures
//
// A refusal is a [*domain.Error]. A workflow that fails and still has something to show, such as the output of a failed
// check, returns a [Failed]. A problem that must not hide what has already happened is a warning to the [Frontend].
//
// # Trust
//
// A check is a shell command, and anyone in the workspace can write one. It runs only if [RequireTrusted] finds that
// it is in this checkout's own plan, was typed on this machine, or was trusted here by a person.
package work
