// Command reference writes the manual's generated pages, of commands and of settings, into the folder that it is given.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/cli"
	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/schema"
	"github.com/sinaris/sinaris/cmd/internal/config"
)

const generated = "<!-- `make generate` writes this page from the code. -->\n\n"

func main() {
	for name, content := range pages() {
		if err := os.WriteFile(filepath.Join(os.Args[len(os.Args)-1], name), []byte(content), 0o644); err != nil { //nolint:gosec // They are docs.
			log.Fatal(err)
		}
	}
}

func pages() map[string]string {
	root := cli.Describe()
	return map[string]string{"commands.md": commandsPage(root), "settings.md": settingsPage(root)}
}

func commandsPage(root schema.Schema) string {
	var page strings.Builder
	page.WriteString(generated + "# Commands\n\n")
	fmt.Fprintf(&page, "Every command also takes %s. Its `--help` explains each flag, with examples.\n\n", flagsOf(root))
	page.WriteString("| Command | Does | Flags |\n|---|---|---|\n")
	writeCommands(&page, root)
	return page.String()
}

func writeCommands(page *strings.Builder, command schema.Schema) {
	if command.Executable {
		words := []string{command.Path}
		for _, argument := range command.Arguments {
			words = append(words, spelling(argument))
		}
		fmt.Fprintf(page, "| `%s` | %s | %s |\n", strings.Join(words, " "), command.Description, flagsOf(command))
	}
	for _, below := range command.Commands {
		writeCommands(page, below)
	}
}

func spelling(argument app.Argument) string {
	name := argument.Name
	if argument.Repeated {
		name += "..."
	}
	if !argument.Required {
		return "[" + name + "]"
	}
	return name
}

func flagsOf(command schema.Schema) string {
	flags := make([]string, len(command.Options))
	for i, option := range command.Options {
		flags[i] = "`" + option.Name + "`"
	}
	return strings.Join(flags, ", ")
}

func settingsPage(root schema.Schema) string {
	var page strings.Builder
	page.WriteString(generated + "# Settings\n\n" +
		"The later wins: defaults, your `config.toml` ([where it is](hub.md#files)), the checkout's `.sinaris/config.toml`, the environment, flags.\n" +
		"Lists have commas. [Workspaces](cli.md#workspaces), [the runner](waking.md#the-runner) and [providers](providers.md#settings) have their own.\n" +
		"[`setup_command`](worktrees.md#set-up) is read from the checkout's file alone.\n\n" +
		"Two are only variables. `SINARIS_TOKEN` is the token, in place of the one that is stored, and `SINARIS_HOME` is one folder for all of a user's files.\n")
	ofCommands, ofHub := config.Keys()
	writeSettings(&page, "Any command", ofCommands, root)
	writeSettings(&page, "The Hub", ofHub, root)
	return page.String()
}

func writeSettings(page *strings.Builder, title string, keys []config.Key, root schema.Schema) {
	fmt.Fprintf(page, "\n## %s\n\n| Key | Variable | Flag | A checkout may set it | Meaning |\n|---|---|---|---|---|\n", title)
	for _, key := range keys {
		flag, shared := "`--"+strings.ReplaceAll(key.Name, "_", "-")+"`", "no"
		if !strings.Contains(commandsPage(root), flag) {
			flag = ""
		}
		if key.IsShared {
			shared = "yes"
		}
		fmt.Fprintf(page, "| `%s` | `SINARIS_%s` | %s | %s | %s |\n", key.Name, strings.ToUpper(key.Name), flag, shared, key.About)
	}
}
