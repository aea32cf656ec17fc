// Package version is the one source of the tool's name, version and build facts.
package version

import (
	"runtime"
	"runtime/debug"
)

// Public is the version that users see and compare. It carries no build metadata. A release stamps its tag here.
var Public = "0.1.0"

// Info describes this binary.
type Info struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Commit and BuildDate are those of the source, and empty if it was built outside a git checkout.
	Commit    string `json:"commit"`
	BuildDate string `json:"build_date"`
	Platform  string `json:"platform"`
}

// Current returns this binary's facts.
func Current() Info {
	info := Info{Name: "sinaris", Version: Public, Platform: runtime.GOOS + "/" + runtime.GOARCH}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range build.Settings {
			switch setting.Key {
			case "vcs.revision":
				info.Commit = setting.Value
			case "vcs.time":
				info.BuildDate = setting.Value
			}
		}
	}
	return info
}
