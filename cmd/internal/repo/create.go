package repo

import "context"

// Create makes a folder of our own a repository, with its files in a first commit. The user's identity, hooks and signing play no part.
func Create(ctx context.Context, root string) error {
	created := Repo{top: root}
	options := []string{"-c", "user.name=Sinaris", "-c", "user.email=sinaris@localhost", "-c", "commit.gpgSign=false", "-c", "core.hooksPath=/dev/null"}
	for _, args := range [][]string{{"init", "--initial-branch=main", "--template="}, {"add", "--all", "--force"}, {"commit", "--message=Start"}} {
		if _, err := created.Run(ctx, Call{Options: options, Args: args}); err != nil {
			return err
		}
	}
	return nil
}
