package access

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// hashesAtOnce bounds the memory and the cores that signing in can take.
const hashesAtOnce = 2

const (
	saltBytes = 16
	keyBytes  = 32
	// costFormat is the middle of a hash in the PHC string format, which lets the cost rise with no migration.
	costFormat = "m=%d,t=%d,p=%d"
)

// cost is that of argon2id.
type cost struct {
	memoryKiB, passes uint32
	threads           uint8
}

func presentCost() cost {
	return cost{memoryKiB: 19 << 10, passes: 2, threads: 1}
}

// derive gives the same key however a keyboard composes the password's letters.
func (s *Service) derive(ctx context.Context, password string, salt []byte, c cost) (string, error) {
	if err := s.hashing.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer s.hashing.Release(1)
	key := argon2.IDKey([]byte(norm.NFKC.String(password)), salt, c.passes, c.memoryKiB, c.threads, keyBytes)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$"+costFormat+"$%s$%s", argon2.Version, c.memoryKiB, c.passes, c.threads, encode(salt), encode(key)), nil
}

func (s *Service) hashPassword(ctx context.Context, password string) (string, error) {
	salt := make([]byte, saltBytes)
	_, _ = rand.Read(salt) // It never fails.
	return s.derive(ctx, password, salt, presentCost())
}

// matches takes as long when there is no hash, so that the time does not say who has an account.
func (s *Service) matches(ctx context.Context, password string, hash *string) (bool, error) {
	if hash == nil {
		_, err := s.hashPassword(ctx, password)
		return false, err
	}
	var c cost
	parts := append(strings.Split(*hash, "$"), make([]string, 4)...)
	if _, err := fmt.Sscanf(parts[3], costFormat, &c.memoryKiB, &c.passes, &c.threads); err != nil {
		return false, fmt.Errorf("a stored password cannot be read: %w", err)
	}
	salt, err := base64.RawStdEncoding.DecodeString(parts[4])
	if err != nil {
		return false, fmt.Errorf("a stored password cannot be read: %w", err)
	}
	again, err := s.derive(ctx, password, salt, c)
	return subtle.ConstantTimeCompare([]byte(again), []byte(*hash)) == 1, err
}
