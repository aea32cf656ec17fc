// Package e2e tests the real binary, as its users meet it: in a shell, over HTTP and in a browser.
//
// The transcripts in testdata/scripts and the Go tests run with make test. Those behind the build tags
// browser and backlogs, and the benchmarks, have make targets of their own.
package e2e
