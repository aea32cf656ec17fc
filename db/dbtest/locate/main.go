// Command locate prints the folder of a Postgres for the tests, and downloads one into the cache folder
// that it is given if none is installed. The tests themselves never reach the network.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/sinaris/sinaris/db/postgres"
)

func main() {
	bin, err := postgres.UsualPrograms(os.Args[len(os.Args)-1]).Locate(context.Background(), slog.Default())
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Fprintln(os.Stdout, bin)
}
