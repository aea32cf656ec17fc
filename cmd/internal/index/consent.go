package index

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/pelletier/go-toml/v2"
	"go.etcd.io/bbolt"

	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/repo"
)

const consentName = "embeddings.toml"

// Consent is the user's word that a checkout's outlines, queries and memories may go to one model at one address.
// It is kept beside the index, where no repository can put it. The zero value is none.
type Consent struct {
	Provider string `json:"provider" toml:"provider"`
	Model    string `json:"model" toml:"model"`
	Address  string `json:"address" toml:"address"`
}

// signedConsent is one as it is kept.
type signedConsent struct {
	Consent
	// Token is in the repository's git folder too, so that another repository at the same path gets none.
	Token string `toml:"token"`
}

func tokenPath(tree repo.Repo, folder string) string {
	return filepath.Join(tree.GitFolder(), "sinaris-index-"+filepath.Base(folder))
}

// ConsentOf returns the one that is in force for a checkout.
func ConsentOf(cache, root string) (Consent, error) {
	var signed signedConsent
	if err := config.ReadTOML(filepath.Join(Folder(cache, root), consentName), &signed); err != nil {
		return Consent{}, err
	}
	if tree, err := repo.Open(root); err == nil {
		if token, err := os.ReadFile(tokenPath(tree, Folder(cache, root))); err == nil && string(token) == signed.Token {
			return signed.Consent, nil
		}
	}
	return Consent{}, nil
}

// Consent puts another in force, and drops the vectors that were made under the last.
func (x *Index) Consent(consent Consent) error {
	err := x.update(func(tx *bbolt.Tx) error {
		if err := tx.DeleteBucket(vectorsBucket); err != nil {
			return err
		}
		_, err := tx.CreateBucket(vectorsBucket)
		return err
	})
	if err != nil {
		return err
	}
	folder, signed := filepath.Dir(x.db.Path()), signedConsent{consent, rand.Text()}
	text, err := toml.Marshal(signed)
	if err != nil {
		return err
	}
	if err := renameio.WriteFile(filepath.Join(folder, consentName), text, 0o600); err != nil || consent == (Consent{}) {
		return err
	}
	return os.WriteFile(tokenPath(x.repo, folder), []byte(signed.Token), 0o600)
}
