package e2e_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/cmd/internal/cli/schema"
)

var (
	fencedCode = regexp.MustCompile("(?s)```\\w*\n(.*?)```")
	inlineCode = regexp.MustCompile("`([^`]+)`")
	quotedText = regexp.MustCompile(`"[^"]*"|'[^']*'`)
	commandEnd = regexp.MustCompile(`\s#.*|[|;&)\n]`)
	longFlag   = regexp.MustCompile(`(?:^|[ \[])(--[a-z][a-z-]*)`)
	plainWord  = regexp.MustCompile(`^[a-z][a-z-]*$`)
)

// commandLines returns each piece of code in some Markdown that could be a command, as words.
func commandLines(markdown string) (lines [][]string) {
	var code []string
	for _, match := range fencedCode.FindAllStringSubmatch(markdown, -1) {
		code = append(code, strings.ReplaceAll(match[1], "\\\n", " "))
	}
	for _, match := range inlineCode.FindAllStringSubmatch(fencedCode.ReplaceAllString(markdown, ""), -1) {
		code = append(code, strings.ReplaceAll(match[1], "\n", " "))
	}
	for _, line := range commandEnd.Split(quotedText.ReplaceAllString(strings.Join(code, "\n"), "TEXT"), -1) {
		lines = append(lines, strings.Fields(strings.TrimPrefix(line, "$ ")))
	}
	return lines
}

// unknownIn returns the words of a line that the CLI lacks. The line may leave out "sinaris", or be no more than flags.
func unknownIn(root schema.Schema, words []string) (unknown []string) {
	if len(words) > 0 && words[0] == "sinaris" {
		words = words[1:]
	} else if len(words) < 1 || (below(root, words[0]) == nil && !strings.HasPrefix(words[0], "--")) {
		return nil
	}
	command := &root
	for ; len(words) > 0 && !command.Executable && plainWord.MatchString(words[0]) && words[0] != "help"; words = words[1:] {
		if command = below(*command, words[0]); command == nil {
			return words[:1]
		}
		if len(words) > 1 && below(*command, words[1]) != nil {
			command.Executable = false // Such as hub, which is both.
		}
	}
	for _, match := range longFlag.FindAllStringSubmatch(strings.Join(words, " "), -1) {
		if flag := match[1]; !takes(*command, flag) && !takes(schema.Schema{Options: root.Options}, flag) && flag != "--help" && flag != "--version" {
			unknown = append(unknown, flag)
		}
	}
	return unknown
}

func below(parent schema.Schema, name string) *schema.Schema {
	if i := slices.IndexFunc(parent.Commands, func(s schema.Schema) bool { return s.Name == name }); i >= 0 {
		return new(parent.Commands[i])
	}
	return nil
}

func takes(command schema.Schema, flag string) bool {
	return slices.ContainsFunc(command.Options, func(o schema.Option) bool { return o.Name == flag }) ||
		(!command.Executable && slices.ContainsFunc(command.Commands, func(s schema.Schema) bool { return takes(s, flag) }))
}

func TestEveryCommandAndFlagThatASkillOrDocMentionsExists(t *testing.T) {
	t.Parallel()
	root := run[schema.Schema](newShell(t), "meta", "schema")
	mistakes := map[string]string{"sinaris task steal": "steal", "task claim --title x": "--title", "--loud": "--loud", "hub stop --detach": "--detach"}
	for line, want := range mistakes {
		assert.Equal(t, []string{want}, unknownIn(root, commandLines("`" + line + "`")[0]))
	}

	for _, pattern := range []string{"README.md", "docs/*.md", "assets/skills/*/*.md", "assets/hosts/*.md"} {
		files, _ := filepath.Glob("../../../" + pattern)
		require.NotEmpty(t, files, pattern)
		for _, file := range files {
			markdown, err := os.ReadFile(file)
			require.NoError(t, err)
			for _, words := range commandLines(string(markdown)) {
				assert.Empty(t, unknownIn(root, words), "%s: %s", file, strings.Join(words, " "))
			}
		}
	}
}

func TestEachSkillIsShortAndStatesItsBoundaries(t *testing.T) {
	t.Parallel()
	files, _ := filepath.Glob("../../../assets/skills/*/SKILL.md")
	require.Len(t, files, 10)
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		skill, name := string(content), filepath.Base(filepath.Dir(file))
		assert.Less(t, len(skill), 3500, name)
		assert.True(t, strings.HasPrefix(skill, "---\nname: "+name+"\ndescription: "), name)
		assert.Contains(t, skill, "your host's own plan mode", name)
		for _, link := range regexp.MustCompile(`\]\(([^)]+)\)`).FindAllStringSubmatch(skill, -1) {
			assert.FileExists(t, filepath.Join(filepath.Dir(file), link[1]))
		}
	}
}
