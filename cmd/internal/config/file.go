package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sinaris/sinaris/domain"
)

// settingsFile is a config.toml as it was written. Unlike a file that [ReadTOML] reads, it may have any key, with a value of any type.
type settingsFile map[string]any

// readSettingsFile takes a missing file for an empty one.
func readSettingsFile(path string) (settingsFile, error) {
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, domain.Errorf(domain.Invalid, "%s cannot be read: %s", path, err).Next("mend that")
	}
	return parseSettings(path, content)
}

func parseSettings(path string, content []byte) (file settingsFile, err error) {
	content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err == nil {
		err = toml.Unmarshal(content, &file)
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		path += ":" + strconv.Itoa(line)
	}
	if err != nil {
		return nil, domain.Errorf(domain.Invalid, "%s cannot be read: %s", path, err).Next(`mend it: each line is key = "value"`)
	}
	return file, nil
}

// text returns a key's value as text, or "" if it has none.
func (f settingsFile) text(key string) string {
	if f[key] == nil {
		return ""
	}
	return fmt.Sprint(f[key])
}

// textOrList is text, and gives a list with commas between its items.
func (f settingsFile) textOrList(key string) string {
	items, isList := f[key].([]any)
	if !isList {
		return f.text(key)
	}
	return strings.Join(domain.Map(items, func(item any) string { return fmt.Sprint(item) }), ",")
}

// keys returns every key in order, those in a table as TABLE.KEY.
func (f settingsFile) keys() []string {
	keys := []string{}
	for key, value := range f {
		table, _ := value.(map[string]any)
		if len(table) == 0 {
			keys = append(keys, key)
		}
		for _, inner := range settingsFile(table).keys() {
			keys = append(keys, key+"."+inner)
		}
	}
	slices.Sort(keys)
	return keys
}
