package constraint

import (
	"embed"
	"strings"

	"hcl-ls/internal/lazy"
)

// The packs are written by cmd/packrules.
//
//go:embed packs
var packs embed.FS

const packSuffix = ".zip"

// PackName returns the name of the file with the embedded rules of a provider's version.
func PackName(source, version string) string { return packPrefix(source) + version + packSuffix }

func packPrefix(source string) string { return strings.ReplaceAll(source, "/", "_") + "_" }

type release struct{ source, version string }

var (
	bundled         lazy.Map[release, *Pack]
	bundledVersions lazy.Map[release, string]
)

// Bundled returns the embedded rules of just that version of a provider, or nil.
func Bundled(source, version string) *Pack {
	return bundled.Get(release{source, version}, func() *Pack {
		data, _ := packs.ReadFile("packs/" + PackName(source, version))
		pack, _ := ParsePack(data)
		return pack
	})
}

// BundledVersion returns the version of a provider that has embedded rules and the same major as another, or "".
func BundledVersion(source, other string) string {
	return bundledVersions.Get(release{source, other}, func() string {
		major, _, _ := strings.Cut(other, ".")
		entries, _ := packs.ReadDir("packs")
		for _, entry := range entries {
			version, isOfSource := strings.CutPrefix(entry.Name(), packPrefix(source))
			if isOfSource && strings.HasPrefix(version, major+".") {
				return strings.TrimSuffix(version, packSuffix)
			}
		}
		return ""
	})
}

// CacheEntry returns the name of the pack that lies beside a schema's entry in the user's cache.
func CacheEntry(schemaEntry string) string { return schemaEntry + ".rules" }
