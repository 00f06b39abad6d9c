// Package docs holds the pages of the manual that the program quotes.
package docs

import _ "embed" // for the pages

// Diagnostics is diagnostics.md. It has a section for each code, whose first sentence can stand alone as a title.
//
//go:embed diagnostics.md
var Diagnostics string
