package config

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/sinaris/sinaris/domain"
)

// Tokens are the pair that the CLI holds for one Hub.
type Tokens struct {
	Personal string `json:"personal"`
	Agent    string `json:"agent"`
}

type tokenFile struct {
	// Local is for this home's own Hub, whose address can change from start to start.
	Local Tokens `json:"local"`
}

func (h Home) tokenPath() string {
	return filepath.Join(h.Data, "tokens.json")
}

// LocalTokens returns the tokens that the local Hub stored, which are empty before its first start.
func (h Home) LocalTokens() (Tokens, error) {
	var file tokenFile
	content, err := os.ReadFile(h.tokenPath())
	if err == nil {
		err = json.Unmarshal(content, &file)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Tokens{}, domain.Errorf(domain.Unauthenticated, "%s cannot be read: %s", h.tokenPath(), err).
			Next("restart the Hub, which writes it anew")
	}
	return file.Local, nil
}

// SaveLocalTokens stores the local Hub's tokens where only this user can read them.
func (h Home) SaveLocalTokens(tokens Tokens) error {
	content, err := json.MarshalIndent(tokenFile{Local: tokens}, "", "  ")
	if err != nil {
		return err
	}
	return renameio.WriteFile(h.tokenPath(), append(content, '\n'), 0o600, renameio.WithStaticPermissions(0o600))
}

func (h Home) loginPath(server string) string {
	return filepath.Join(h.Data, "logins", url.QueryEscape(server)+".json")
}

// TokensFor returns the tokens that a hosted Hub has issued to this home, which are empty if it has not signed in there.
func (h Home) TokensFor(server string) (tokens Tokens, err error) {
	content, err := os.ReadFile(h.loginPath(server))
	if err == nil {
		err = json.Unmarshal(content, &tokens)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Tokens{}, domain.Errorf(domain.Unauthenticated, "%s cannot be read: %s", h.loginPath(server), err).Next("sinaris login %s", server)
	}
	return tokens, nil
}

// SaveTokensFor stores them where only this user can read them.
func (h Home) SaveTokensFor(server string, tokens Tokens) error {
	content, err := json.Marshal(tokens)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(h.loginPath(server)), 0o700)
	}
	if err != nil {
		return err
	}
	return renameio.WriteFile(h.loginPath(server), content, 0o600, renameio.WithStaticPermissions(0o600))
}

// For returns the token of an agent, or of a person.
func (t Tokens) For(isAgent bool) string {
	if isAgent {
		return t.Agent
	}
	return t.Personal
}
