package mcpclient

import (
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/pipeline"
)

// Server is an outside MCP server, as the user or a plugin has set it up. No checkout can name one.
//
// In the values of Env and Headers, ${NAME} stands for a variable of the user's.
type Server struct {
	Command string            `json:"command,omitempty" toml:"command" jsonschema:"A program that speaks MCP on its standard input and output."`
	Args    []string          `json:"args,omitempty" toml:"args"`
	Env     map[string]string `json:"env,omitempty" toml:"env" jsonschema:"Its variables, beside PATH, HOME and the like."`
	URL     string            `json:"url,omitempty" toml:"url" jsonschema:"A Streamable HTTP endpoint, in place of a command."`
	Headers map[string]string `json:"headers,omitempty" toml:"headers"`

	Specialists []string `json:"specialists,omitempty" toml:"specialists" jsonschema:"Who may call its tools in a pipeline."`
	Tools       []string `json:"tools,omitempty" toml:"tools" jsonschema:"The tools that they may call. By default all."`

	// Folder is where a plugin's command starts. The user's own start in the checkout.
	Folder string `json:"-" toml:"-"`
}

// Servers are by their names.
type Servers map[string]Server

// ServersPath is where a user names their own.
func ServersPath(home config.Home) string {
	return filepath.Join(home.Config, "mcp.toml")
}

// LoadServers reads the user's file.
func LoadServers(home config.Home) (Servers, error) {
	file := struct {
		Servers Servers `toml:"servers"`
	}{Servers{}}
	if err := config.ReadTOML(ServersPath(home), &file); err != nil {
		return nil, err
	}
	if err := file.Servers.Check(); err != nil {
		return nil, domain.Errorf(domain.Invalid, "%s cannot be used: %s", ServersPath(home), err).Next("mend it, or delete it")
	}
	return file.Servers, nil
}

// Names returns them in order.
func (s Servers) Names() []string {
	return slices.Sorted(maps.Keys(s))
}

// Check refuses a server that could not be reached as it is written.
func (s Servers) Check() error {
	for _, name := range s.Names() {
		switch address, err := url.Parse(s[name].URL); {
		case !pipeline.IsName(name):
			return fmt.Errorf("the name of the server %.100q must be of lower-case letters, digits and hyphens", name)
		case (s[name].Command == "") == (s[name].URL == ""):
			return fmt.Errorf("the server %s needs either a command or a url", name)
		case s[name].URL != "" && (err != nil || (address.Scheme != "http" && address.Scheme != "https")):
			return fmt.Errorf("the url of the server %s must start with https:// or http://", name)
		}
	}
	return nil
}

// String says what it runs or reaches, and which of the user's variables it is given.
func (s Server) String() string {
	words := append([]string{s.Command + s.URL}, s.Args...)
	for _, values := range []map[string]string{s.Env, s.Headers} {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			words = append(words, "["+name+"="+values[name]+"]")
		}
	}
	return strings.Join(words, " ")
}

// environment has none of the user's keys but those that the server's settings name.
func (s Server) environment(checkout string) []string {
	variables := []string{"SINARIS_CHECKOUT=" + checkout}
	for _, name := range []string{"PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "TMPDIR"} {
		if value, isSet := os.LookupEnv(name); isSet {
			variables = append(variables, name+"="+value)
		}
	}
	for name, value := range s.Env {
		value = expand(value)
		if value != "" {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}

// expand leaves a bare $ alone, as a token may have one.
func expand(value string) string {
	return regexp.MustCompile(`\$\{\w+\}`).ReplaceAllStringFunc(value, os.ExpandEnv)
}
