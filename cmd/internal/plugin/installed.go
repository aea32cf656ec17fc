package plugin

import (
	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/mcpclient"
	"github.com/sinaris/sinaris/cmd/internal/pipeline"
)

// LibraryFor returns the pipelines and specialists that a checkout can use: the built-in ones, those of the user's plugins, and its own.
func LibraryFor(home config.Home, checkoutRoot string) pipeline.Library {
	library := Library(FolderIn(home.Data).List())
	library.AddCheckout(checkoutRoot)
	return library
}

// ServersFor returns a user's MCP servers, and those of their plugins.
func ServersFor(home config.Home) (mcpclient.Servers, error) {
	servers, err := mcpclient.LoadServers(home)
	if err != nil {
		return nil, err
	}
	AddServers(servers, FolderIn(home.Data).List())
	return servers, nil
}
