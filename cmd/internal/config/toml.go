package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sinaris/sinaris/domain"
)

// ReadTOML fills a struct from a file, if there is one. A key that the struct lacks is refused.
func ReadTOML(path string, target any) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return domain.Errorf(domain.Invalid, "%s cannot be used: %s", path, err).Next("mend it, or delete it")
	}
	defer file.Close()
	return DecodeTOML(path, file, target)
}

// DecodeTOML is [ReadTOML] for a file that is open.
func DecodeTOML(path string, file io.Reader, target any) error {
	err := toml.NewDecoder(transform.NewReader(file, unicode.BOMOverride(transform.Nop))).DisallowUnknownFields().Decode(target)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		path, err = fmt.Sprint(path, ":", line), errors.New("there is no setting "+strings.Join(unknown.Errors[0].Key(), "."))
	} else if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		path = fmt.Sprint(path, ":", line)
		if given, _, isMistyped := strings.Cut(err.Error(), " into "); isMistyped {
			err = errors.New(strings.Replace(given, "toml: cannot decode TOML", "this setting is no", 1) + "; a list goes in [brackets], and text in quotes")
		}
	}
	if err != nil {
		return domain.Errorf(domain.Invalid, "%s cannot be used: %s", path, err).Next("mend it, or delete it")
	}
	return nil
}
