// Package process starts, watches and ends other programs. No other package under cmd does.
//
// A [Command] can be run in three ways:
//
//   - As a tool, with [Run], [Output] or [Stream]. It stays in this process's group, so it can prompt on the terminal and
//     Ctrl-C reaches it. This is for programs that are trusted to clean up after themselves, such as git.
//   - In a process group of its own, with [RunInGroup] or [StartServer]. Everything in the group is ended when the command ends,
//     when its context does, and when this process dies, even by SIGKILL. This is for checks, hosts and MCP servers.
//   - In a session of its own, with [Detach], to outlive this process.
//
// A time limit is the deadline of the context.
package process
