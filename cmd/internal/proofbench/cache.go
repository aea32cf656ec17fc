package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// bareCheck runs a trial's check on its result, unless the cache knows how that ends. The cache does not notice a change of the installed tools.
func (b *bench) bareCheck(ctx context.Context, t trial) (outcome, error) {
	key := sha256.Sum256(fmt.Appendf(nil, "%s %t %q %q %q %#v %#v",
		t.commit.id, t.kind == nil, t.check, t.project.Prepare, t.project.Setup, t.baseEdits, t.edits))
	path := filepath.Join(b.cache, fmt.Sprintf("%s-%.8s-%x.json", t.project.name, t.commit.id, key[:12]))
	var ran outcome
	if stored, err := os.ReadFile(path); err == nil {
		err := json.Unmarshal(stored, &ran)
		return ran, err
	}
	err := b.withCheckout(false, func(c *checkout) (err error) {
		if err := c.fill(ctx, t); err != nil {
			return err
		}
		ran, err = c.shell(ctx, t.check, checkLimit)
		return err
	})
	if err != nil {
		return outcome{}, err
	}
	if ran.Passed {
		ran.Output = ""
	}
	stored, err := json.Marshal(ran)
	if err != nil {
		return outcome{}, err
	}
	if err := renameio.WriteFile(path, stored, 0o600); err != nil {
		return outcome{}, err
	}
	return ran, nil
}
