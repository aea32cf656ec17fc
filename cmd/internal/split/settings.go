package split

import (
	"bytes"
	"encoding/json"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
)

// packageKeys are the keys of package.json and its like that say how tests run.
const packageKeys = "scripts jest mocha ava tap vitest c8 nyc wireit babel eslintConfig tasks test"

// grafterOfSettings is for files that have both a project's dependencies, which are work, and its runner's settings.
func grafterOfSettings(file string) grafter {
	switch path.Base(file) {
	case "package.json", "composer.json", "deno.json":
		return graftPackage
	case "pyproject.toml":
		return graftTOML("tool.pytest tool.coverage tool.tox tool.hatch.envs tool.poe tool.pdm.scripts project.entry-points.pytest11 " +
			"tool.ruff tool.mypy tool.black tool.pylint tool.pyright")
	case "Cargo.toml":
		return graftTOML("test profile.test package.autotests lib.test lib.doctest lib.harness workspace.default-members")
	case "setup.cfg":
		return graftBy(sectionsOf)
	}
	return nil
}

func membersOf(text string) (members map[string]json.RawMessage) {
	_ = json.Unmarshal([]byte(text), &members) // One that cannot be read has none.
	return members
}

// testKeysOf returns the runners' settings in a package.json, as text.
func testKeysOf(text string) string {
	var settings strings.Builder
	members := membersOf(text)
	for _, key := range strings.Fields(packageKeys)[1:] {
		settings.Write(members[key])
	}
	return settings.String()
}

// graftPackage keeps the order and the layout of all else, so that a set-up sees no change to it.
func graftPackage(host, donor string) grafted {
	type operation struct {
		Op    string          `json:"op"`
		Path  string          `json:"path"`
		Value json.RawMessage `json:"value,omitempty"`
	}
	var patch []operation
	own, given := membersOf(host), membersOf(donor)
	for key := range strings.FieldsSeq(packageKeys) {
		if given[key] == nil && own[key] != nil {
			patch = append(patch, operation{Op: "remove", Path: "/" + key})
		} else if !bytes.Equal(own[key], given[key]) {
			patch = append(patch, operation{Op: "add", Path: "/" + key, Value: given[key]})
		}
	}
	document, err := hujson.Parse([]byte(host))
	encoded, _ := json.Marshal(patch) //nolint:errchkjson // Its values have just been read as JSON.
	if err != nil || len(patch) == 0 || document.Patch(encoded) != nil {
		return grafted{text: host}
	}
	return grafted{text: document.String()}
}

// table is one of TOML's, whose keys are the project's own.
type table = map[string]any

// graftTOML goes by what the keys are, and not by how they are written. keys are dotted paths, with spaces between them.
func graftTOML(keys string) grafter {
	return func(host, donor string) grafted {
		own, given := table{}, table{}
		if toml.Unmarshal([]byte(host), &own) != nil || toml.Unmarshal([]byte(donor), &given) != nil {
			return grafted{text: host}
		}
		isChanged := false
		for key := range strings.FieldsSeq(keys) {
			names := strings.Split(key, ".")
			if value := valueAt(given, names); !reflect.DeepEqual(valueAt(own, names), value) {
				setAt(own, names, value)
				isChanged = true
			}
		}
		text, err := toml.Marshal(own)
		if !isChanged || err != nil {
			return grafted{text: host}
		}
		return grafted{text: string(text)}
	}
}

func valueAt(t table, names []string) any {
	for _, name := range names[:len(names)-1] {
		t, _ = t[name].(table)
	}
	return t[names[len(names)-1]]
}

// setAt removes the key if value is nil.
func setAt(t table, names []string, value any) {
	for _, name := range names[:len(names)-1] {
		inner, isTable := t[name].(table)
		if !isTable {
			inner = table{}
			t[name] = inner
		}
		t = inner
	}
	if last := names[len(names)-1]; value == nil {
		delete(t, last)
	} else {
		t[last] = value
	}
}

// sectionsOf finds the runners' sections of a setup.cfg.
func sectionsOf(lines []string) (regions []region) {
	isHeader := func(line string) bool { return strings.HasPrefix(line, "[") }
	for start, line := range lines {
		name := strings.Trim(strings.TrimSpace(line), "[]")
		if !isHeader(line) || !matchesAmong(name, "tool:pytest pytest coverage:* tox:* testenv* nosetests flake8 mypy*") {
			continue
		}
		end := len(lines)
		if next := slices.IndexFunc(lines[start+1:], isHeader); next >= 0 {
			end = start + 1 + next
		}
		regions = append(regions, wholeRegion(lines, name, start, end))
	}
	return regions
}
