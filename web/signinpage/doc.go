// Package signinpage has the pages that stand alone: those for signing in, and the one for a refused request.
package signinpage
