package mcpcmd

import (
	"slices"
	"strings"

	"github.com/sinaris/sinaris/domain"
)

// offered lists the commands that a tool may run, by the group that holds them. The server may run outside the sandbox that holds its caller,
// so a new command stays out until it is put here. Leave out what starts a server, changes this machine's set-up, handles tokens or never ends.
func offered() map[string][]string {
	return map[string][]string{
		"": {
			"changes", "doctor", "explain", "export", "find", "help", "implement", "import", "inbox", "learn", "plan", "read", "recheck", "search",
			"status", "trends", "unread", "usage", "why",
		},
		"agent":          {"events", "heartbeat", "launch", "list", "message", "register", "resume", "set", "show", "stop", "transcript"},
		"approval":       {"approve", "list", "reject", "show"},
		"approval chain": {"clear", "list", "set"},
		"audit":          {"export", "list", "verify"},
		"billing":        {"confirm", "decline", "disable", "enable", "payments", "request", "show", "terms"},
		"channel":        {"brief", "compose", "distil", "guide", "leave", "list", "open", "show", "update", "view"},
		"decision":       {"allow", "answer", "list", "record", "refuse", "settle", "show"},
		"dispatch":       {"drop", "list"},
		"docs":           {"changelog", "migration", "readme"},
		"entry":          {"append", "erase", "list", "search", "update", "wait"},
		"evaluator": {
			"approve", "attach", "cancel", "evidence", "finish", "gate", "open-tasks", "record", "reject", "report", "run", "runs", "show", "start",
			"waive",
		},
		"evaluator journey": {"check", "disable", "enable", "list", "new", "save", "show"},
		"event":             {"list"},
		"guide":             {"check", "new", "publish", "show"},
		"member":            {"add", "list", "remove"},
		"memory":            {"add", "forget", "list", "query"},
		"meta":              {"info", "list", "schema"},
		"milestone":         {"create", "list", "show", "update"},
		"participant":       {"drop", "list", "register", "retire", "take"},
		"phase":             {"check", "list", "new", "save", "show"},
		"pipeline":          {"apply", "approve", "cancel", "list", "new", "reject", "resume", "rollback", "run", "runs", "show", "specialists"},
		"proposal":          {"check", "list", "new", "publish", "reject", "show"},
		"provider":          {"list", "profiles"},
		"recovery":          {"list"},
		"state":             {"list", "resolve", "set"},
		"task": {
			"acknowledge", "approve", "assign", "bulk", "cancel", "checkpoint", "claim", "complete", "context", "continue", "create",
			"decision-request", "decision-resume", "defer", "diff", "dispute", "fail", "land", "list", "next", "note", "notes", "release", "reopen",
			"request-changes", "send-back", "show", "update", "verify", "waive",
		},
		"user":      {"create", "invite", "list", "set"},
		"webhook":   {"add", "list", "log", "remove", "retry", "test"},
		"workspace": {"archive", "delete", "list", "set", "show", "unarchive"},
		"worktree":  {"list", "prune", "repair"},
	}
}

// IsOffered reports whether a tool may run the command with a path, such as "task claim". A group of offered commands only shows its help.
func IsOffered(path string) bool {
	list := offered()
	if _, isGroup := list[path]; isGroup {
		return true
	}
	words := strings.Fields(path)
	last := len(words) - 1
	return slices.Contains(list[strings.Join(words[:last], " ")], words[last])
}

// checkOffered names the whole group of a command that is refused, if none of that is offered.
func checkOffered(path string) error {
	if IsOffered(path) {
		return nil
	}
	if first, _, _ := strings.Cut(path, " "); !IsOffered(first) {
		path = first
	}
	return domain.Errorf(domain.Forbidden, "`sinaris %s` is not offered as a tool", path).Next("ask your user to run it in a terminal")
}
