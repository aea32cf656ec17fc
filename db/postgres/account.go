package postgres

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"
)

// account is who the cluster's programs run as. The zero value is the present user.
type account struct {
	credential *syscall.Credential
}

func serverAccount() (account, error) {
	if os.Geteuid() != 0 {
		return account{}, nil
	}
	for _, name := range []string{"postgres", "nobody"} {
		found, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.ParseUint(found.Uid, 10, 32)
		gid, gidErr := strconv.ParseUint(found.Gid, 10, 32)
		if uidErr == nil && gidErr == nil {
			return account{&syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}, nil
		}
	}
	return account{}, errors.New(`root cannot run Postgres, and there is no "postgres" or "nobody" account to run it as`)
}

func (a account) isOther() bool {
	return a.credential != nil
}

// give makes path the account's own.
func (a account) give(path string) error {
	if !a.isOther() {
		return nil
	}
	if err := os.Chown(path, int(a.credential.Uid), int(a.credential.Gid)); err != nil {
		return fmt.Errorf("hand a folder to the database's account: %w", err)
	}
	return nil
}

// command runs a program as the account, with none of the user's variables, which may hold keys or PG* settings.
func (a account) command(path string, arguments ...string) *exec.Cmd {
	cmd := exec.Command(path, arguments...) //nolint:noctx // Postgres must be stopped by its own signals, never killed.
	cmd.Dir = "/"
	cmd.Env = []string{"PATH=/usr/bin:/bin", "LC_ALL=C"}
	cmd.SysProcAttr = childAttributes()
	cmd.SysProcAttr.Credential = a.credential
	return cmd
}
