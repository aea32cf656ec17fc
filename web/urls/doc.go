// Package urls builds the addresses of the Hub's pages and forms.
package urls
