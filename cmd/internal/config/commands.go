package config

import "github.com/sinaris/sinaris/domain"

// The keys of a checkout's file that hold [Commands].
const (
	SetupKey = "setup_command"
	TestKey  = "test_command"
)

// Commands are how a project prepares and tests a working tree. One that is nil is not in the file; one that is empty is switched off.
type Commands struct {
	Setup, Test *string
}

// ReadCommands returns those of a checkout's file. A missing file has none.
func ReadCommands(path string) (Commands, error) {
	file, err := readSettingsFile(path)
	if err != nil {
		return Commands{}, err
	}
	return file.commands(path)
}

// ParseCommands is [ReadCommands] for a file's content. name is what an error calls it.
func ParseCommands(name string, content []byte) (Commands, error) {
	file, err := parseSettings(name, content)
	if err != nil {
		return Commands{}, err
	}
	return file.commands(name)
}

func (f settingsFile) commands(name string) (commands Commands, err error) {
	for key, command := range map[string]**string{SetupKey: &commands.Setup, TestKey: &commands.Test} {
		switch value := f[key].(type) {
		case nil:
		case string:
			*command = &value
		default:
			return commands, domain.Errorf(domain.Invalid, "%s in %s is not text", key, name).Next(`write it as %s = "first && second"`, key)
		}
	}
	return commands, nil
}
