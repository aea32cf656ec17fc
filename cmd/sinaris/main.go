// Command sinaris is the Hub, and the CLI that agents and people call.
package main

import (
	"context"
	"os"

	"github.com/sinaris/sinaris/cmd/internal/cli"
	"github.com/sinaris/sinaris/cmd/internal/cli/app"
)

func main() {
	os.Exit(cli.Run(context.Background(), os.Args[1:], app.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
