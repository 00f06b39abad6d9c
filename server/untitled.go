package server

import (
	"net/url"
	"path/filepath"
	"strings"

	"go.lsp.dev/uri"
)

const untitledScheme = "untitled:"

// untitledHome is on no disk. Each buffer that has no file yet is a module of its own under it.
var untitledHome, _ = filepath.Abs("/hcl-ls-untitled")

// untitledPath returns the path under which the snapshot has such a buffer.
func untitledPath(u uri.URI) (path string, ok bool) {
	name, ok := strings.CutPrefix(string(u), untitledScheme)
	name = url.QueryEscape(name)
	if !ok || strings.Trim(name, ".") == "" {
		return "", false
	}
	return filepath.Join(untitledHome, name, "main.tf"), true
}

// untitledURI is the inverse of untitledPath.
func untitledURI(path string) (u uri.URI, ok bool) {
	dir := filepath.Dir(path)
	if filepath.Dir(dir) != untitledHome {
		return "", false
	}
	name, err := url.QueryUnescape(filepath.Base(dir))
	return uri.URI(untitledScheme + name), err == nil
}
