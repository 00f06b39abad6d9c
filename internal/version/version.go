// Package version holds the one version number of the server and the editor extensions.
package version

// Number is the version of this source tree.
const Number = "0.2.0"
