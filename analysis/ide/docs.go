package ide

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"hcl-ls/analysis/schema"
)

const docsSite = "https://registry.terraform.io"

var docsSections = map[schema.Mode]string{schema.Managed: "resources", schema.Data: "data-sources", schema.Ephemeral: "ephemeral-resources"}

// DocsURL returns the public page of a resource type, or of its provider if
// the type is empty or has no page. An empty version means the latest. The built-in provider
// and those of other hosts have no page.
func DocsURL(source, version string, mode schema.Mode, resourceType string) string {
	source = schema.Normalize(source)
	if !isPublic(source, 2) || source == schema.Builtin {
		return ""
	}
	page := docsSite + "/providers/" + source + "/" + url.PathEscape(cmp.Or(version, "latest")) + "/docs"
	name := pageOf(mode, resourceType)
	if name == "" {
		return page
	}
	return page + "/" + docsSections[mode] + "/" + url.PathEscape(name)
}

// moduleURL returns the page of a module in the public registry, or "" for any other source.
func moduleURL(source string) string {
	address, _, _ := strings.Cut(source, "//")
	if !isPublic(address, 3) {
		return ""
	}
	return docsSite + "/modules/" + address + "/latest"
}

// isPublic reports whether an address consists of length plain names, and so has no host.
func isPublic(address string, length int) bool {
	odd := func(r rune) bool {
		isPlain := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_", r)
		return r > unicode.MaxASCII || !isPlain
	}
	names := strings.Split(address, "/")
	return len(names) == length && !slices.ContainsFunc(names, func(name string) bool { return name == "" || strings.ContainsFunc(name, odd) })
}
