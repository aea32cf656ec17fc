// Package layout draws what surrounds every page: the document, the sidebar and the overlays.
package layout
