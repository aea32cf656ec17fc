package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sinaris/sinaris/domain"
)

// maxListBytes keeps a list of one-digit ids from taking gigabytes once it is read.
const maxListBytes = 1 << 20

func readTaskMaster(path string, progress Progress) (Backlog, error) {
	places := []string{".taskmaster/tasks/tasks.json", "tasks/tasks.json", "tasks.json"}
	return parseFile(path, places, "give Task Master's tasks.json, or the project's root", progress, ParseTaskMaster)
}

// masterTask is a task or a subtask, with its fields as they were written.
type masterTask struct {
	line     int
	fields   map[string]json.RawMessage
	subtasks []masterTask
}

type masterTag struct {
	name  string
	tasks []masterTask
}

// masterReader walks the file token by token, which keeps its tags in order and stops at a limit before much is in memory.
type masterReader struct {
	Backlog
	content []byte
	decoder *json.Decoder
	tasks   int
	// line is that of the byte at counted.
	line    int
	counted int64
}

// ParseTaskMaster reads a tasks.json, with tags or from before there were any.
func ParseTaskMaster(input io.Reader) (Backlog, error) {
	content, err := io.ReadAll(decoded(input))
	if err != nil {
		return Backlog{}, err
	}
	r := masterReader{content: content, decoder: json.NewDecoder(bytes.NewReader(content)), line: 1}
	tags, err := r.file()
	if domain.CodeOf(err) == domain.Internal {
		if syntax, isSyntax := errors.AsType[*json.SyntaxError](json.Unmarshal(content, new(struct{}))); isSyntax && len(bytes.TrimSpace(content)) > 0 {
			r.line, err = 1+bytes.Count(content[:syntax.Offset-1], []byte("\n")), syntax
		}
		return Backlog{}, domain.Errorf(domain.Invalid, "this is no tasks.json of Task Master: at line %d, %s", r.line, err).
			Next("mend it, and import again; nothing was stored").With(domain.Details{Line: r.line})
	}
	for i := 0; i < len(tags) && err == nil; i++ {
		err = r.addSiblings(tags[i].name+":", "", "", tags[i].tasks)
	}
	if r.tasks == 0 {
		r.warn("the file holds no tasks")
	}
	return r.Backlog, err
}

func (r *masterReader) file() (tags []masterTag, err error) {
	if !utf8.Valid(r.content) {
		return nil, domain.Errorf(domain.Invalid, "the file is not UTF-8").Next("save it as UTF-8, and import again; nothing was stored")
	}
	tagged := func(name string) error {
		tasks, err := r.list(0)
		tags = append(tags, masterTag{name, tasks})
		return err
	}
	if r.next() != '{' {
		return nil, errors.New("a JSON object should start")
	}
	isLegacy := false
	err = r.members(func(name string) error {
		switch {
		case strings.EqualFold(name, "tasks") && r.next() == '[':
			isLegacy = true
			return tagged("master")
		case r.next() != '{':
			return r.skip()
		}
		return r.members(func(key string) error {
			switch isTasks := strings.EqualFold(key, "tasks"); {
			case isTasks && r.next() == '[':
				return tagged(name)
			case isTasks && r.next() == '{':
				r.warn("line %d: the tasks of the tag %.100s are no list; left out", r.line, name)
			}
			return r.skip()
		})
	})
	// A file from before there were tags keeps notes of its own under these names.
	tags = slices.DeleteFunc(tags, func(tag masterTag) bool { return isLegacy && (tag.name == "meta" || tag.name == "metadata") })
	switch {
	case err != nil:
		return nil, err
	case r.next() != 0:
		return nil, errors.New("something follows its object")
	case len(tags) == 0:
		return nil, errors.New(`it ends with no list of "tasks", at its top or under a tag`)
	}
	return tags, nil
}

// next returns the first byte of the coming value, or 0 at the end, and moves the line on to it.
func (r *masterReader) next() byte {
	rest := bytes.TrimLeft(r.content[r.decoder.InputOffset():], " \t\r\n:,")
	if offset := int64(len(r.content) - len(rest)); offset > r.counted {
		r.line, r.counted = r.line+bytes.Count(r.content[r.counted:offset], []byte("\n")), offset
	}
	if len(rest) == 0 {
		return 0
	}
	return rest[0]
}

func (r *masterReader) skip() error {
	return r.decoder.Decode(new(json.RawMessage))
}

// each reads an object or a list, with a call for each thing in it.
func (r *masterReader) each(read func() error) error {
	_, err := r.decoder.Token()
	for err == nil && r.decoder.More() {
		err = read()
	}
	if err == nil {
		_, err = r.decoder.Token()
	}
	return err
}

func (r *masterReader) members(read func(key string) error) error {
	return r.each(func() error {
		token, err := r.decoder.Token()
		if key, _ := token.(string); err == nil {
			return read(key)
		}
		return err
	})
}

func (r *masterReader) list(depth int) (tasks []masterTask, err error) {
	err = r.each(func() error {
		if r.tasks++; r.tasks > domain.MaxImportRecords {
			return domain.CheckCount("tasks", r.tasks, domain.MaxImportRecords)
		}
		if depth > domain.MaxNesting {
			return domain.Errorf(domain.TooLarge, "at line %d, subtasks nest deeper than the limit of %d levels", r.line, domain.MaxNesting).
				Next("flatten them, and import again; nothing was stored").With(domain.Details{Line: r.line, Limit: domain.MaxNesting})
		}
		if r.next() != '{' {
			r.warn("line %d: something that is no task stands among the tasks; left out", r.line)
			return r.skip()
		}
		t, err := r.task(depth)
		tasks = append(tasks, t)
		return err
	})
	return tasks, err
}

func (r *masterReader) task(depth int) (t masterTask, err error) {
	t = masterTask{line: r.line, fields: map[string]json.RawMessage{}}
	err = r.members(func(key string) (err error) {
		var value json.RawMessage
		switch key = strings.ToLower(key); {
		case key == "subtasks" && r.next() == '[':
			t.subtasks, err = r.list(depth + 1)
		case slices.Contains(masterFields, key):
			err = r.decoder.Decode(&value)
			t.fields[key] = value
		default:
			err = r.skip()
		}
		if len(value) > maxListBytes && value[0] == '[' {
			return tooLarge("a list of "+key, maxListBytes)
		}
		return err
	})
	return t, err
}
