package hosts

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sinaris/sinaris/domain/activation"
	"github.com/sinaris/sinaris/domain/agent"
)

// longestRecord is the size of a line of a transcript, such as one that holds a picture, beyond which reading stops.
const longestRecord = 64 << 20

// ErrNoTranscript says that a host's folder has none for a conversation.
var ErrNoTranscript = errors.New("its host's folder has no transcript of it")

// transcriptsOf returns the folder in which a host keeps its transcripts, and the pattern of a conversation's in that.
func transcriptsOf(host agent.Host, id string) (folder, pattern string) {
	home, _ := os.UserHomeDir() // With none, nothing is found.
	in := func(variable, usual, name string) string {
		return filepath.Join(cmp.Or(os.Getenv(variable), filepath.Join(home, usual)), name)
	}
	switch host {
	case agent.Claude:
		return in("CLAUDE_CONFIG_DIR", ".claude", "projects"), "*/" + id + ".jsonl"
	case agent.Codex:
		return in("CODEX_HOME", ".codex", "sessions"), "*/*/*/rollout-*-" + id + ".jsonl"
	case agent.Copilot:
		return in("COPILOT_HOME", ".copilot", "session-state"), id + "/events.jsonl"
	case agent.Gemini:
		return filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini", "tmp"), "*/chats/session-*-" + id[:8] + ".jsonl"
	default:
		return filepath.Join(home, ".cursor", "projects"), "*/agent-transcripts/" + id + "/" + id + ".jsonl"
	}
}

// OpenTranscript opens a conversation's file, for any host but OpenCode, which has none. It goes by the id alone,
// and follows no link out of the host's folder, so neither a Hub nor an agent can have it read some other file.
func OpenTranscript(host agent.Host, id string) (*os.File, error) {
	if !IsConversationID(host, id) {
		return nil, ErrNoTranscript
	}
	folder, pattern := transcriptsOf(host, id)
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, ErrNoTranscript
	}
	defer root.Close()
	// A resume can leave a second, smaller file under the same id.
	var found string
	var size int64
	names, _ := fs.Glob(root.FS(), pattern) // The pattern is sound.
	for _, name := range names {
		if info, err := root.Stat(name); err == nil && info.Mode().IsRegular() && info.Size() >= size {
			found, size = name, info.Size()
		}
	}
	if found == "" {
		return nil, ErrNoTranscript
	}
	return root.Open(found)
}

// ReadTranscript calls say with each line of a conversation, in order and numbered, as its host wrote it. A record that it cannot read is passed over.
func ReadTranscript(host agent.Host, transcript io.Reader, say func(activation.Line)) error {
	reader := transcriptReader{say: say, seen: map[string]bool{}}
	if host == agent.OpenCode {
		return reader.openCode(transcript)
	}
	read := map[agent.Host]func([]byte){agent.Codex: reader.codex, agent.Copilot: reader.copilot, agent.Gemini: reader.gemini}[host]
	if read == nil {
		read = reader.claude
	}
	records := bufio.NewScanner(transcript)
	for records.Buffer(nil, longestRecord); records.Scan(); {
		read(records.Bytes())
	}
	return records.Err()
}
