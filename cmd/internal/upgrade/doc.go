// Package upgrade tests that the current code opens all that earlier releases stored. It has no code but its tests.
package upgrade
