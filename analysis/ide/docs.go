package ide

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"hcl-ls/analysis/schema"
)

const docsSite = "https://registry.terraform.io"

var docsSections = map[schema.Mode]string{schema.Managed: "resources", schema.Data: "data-sources", schema.Ephemeral: "ephemeral-resources"}

// publicProvider matches a normalized source that names no host.
var publicProvider = regexp.MustCompile(`^[\w-]+/[\w-]+$`)

// DocsURL returns the public page of a resource type, or of its provider if
// the type is empty. An empty version means the latest. The built-in provider
// and those of other hosts have no page.
func DocsURL(source, version string, mode schema.Mode, resourceType string) string {
	if source = schema.Normalize(source); !publicProvider.MatchString(source) || strings.HasPrefix(source, "builtin/") {
		return ""
	}
	page := docsSite + "/providers/" + source + "/" + url.PathEscape(cmp.Or(version, "latest")) + "/docs"
	if resourceType == "" {
		return page
	}
	// A page is named after the type without the provider's prefix.
	_, name, _ := strings.Cut(resourceType, "_")
	return page + "/" + docsSections[mode] + "/" + url.PathEscape(cmp.Or(name, resourceType))
}
