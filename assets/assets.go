// Package assets holds the files that are built into the binary.
package assets

import "embed"

// Static holds what browsers load, under static/. The files are served as they are written.
//
//go:embed static
var Static embed.FS

// Templates holds the files that people start from, under templates/.
//
//go:embed templates
var Templates embed.FS

// Agents holds what init installs for coding hosts: under skills/ the same for all, and under hosts/ the rest.
//
//go:embed skills hosts
var Agents embed.FS

// Pipelines holds the built-in pipelines and their specialists, laid out as in a checkout's .sinaris folder.
//
//go:embed pipelines specialists
var Pipelines embed.FS

// Demo holds the demo's project, under demo/: its plan, and by each task's key the work that does it, and any draft that fails first or cheat that is caught.
//
//go:embed demo
var Demo embed.FS
