// Package settingspage shows the tabs of Settings, for a workspace and for the Hub.
package settingspage
