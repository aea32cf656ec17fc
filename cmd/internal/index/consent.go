package index

import (
	"cmp"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/pelletier/go-toml/v2"
	"go.etcd.io/bbolt"

	"github.com/sinaris/sinaris/cmd/internal/config"
)

const consentName = "embeddings.toml"

// Consent is the user's word that a checkout's outlines, queries and memories may go to one model at one address.
// It is kept beside the index, where no repository can put it. The zero value is none.
type Consent struct {
	Provider string `json:"provider" toml:"provider"`
	Model    string `json:"model" toml:"model"`
	Address  string `json:"address" toml:"address"`
}

// ConsentOf returns the one that is in force for a checkout.
func ConsentOf(cache, root string) (consent Consent, err error) {
	err = config.ReadTOML(filepath.Join(Folder(cache, root), consentName), &consent)
	return consent, err
}

// Consent puts another in force, and drops the vectors that were made under the last.
func (x *Index) Consent(consent Consent) error {
	err := x.db.Update(func(tx *bbolt.Tx) error {
		if err := tx.DeleteBucket(vectorsBucket); err != nil {
			return err
		}
		_, err := tx.CreateBucket(vectorsBucket)
		return err
	})
	text, encodingErr := toml.Marshal(consent)
	if err := cmp.Or(err, encodingErr); err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(filepath.Dir(x.db.Path()), consentName), text, 0o600)
}
