package schema

import (
	_ "embed" // for the bundle
	"maps"
	"slices"
	"sync"
)

// The bundle is written by cmd/packschemas. As a string it is never copied,
// and only the pages that are read get loaded.
//
//go:embed bundle.pack
var bundlePack string

var bundle = sync.OnceValue(func() map[string]*Provider {
	providers := map[string]*Provider{}
	for _, p := range unpack(bundlePack) {
		p.bundled = true
		providers[p.Source] = p
	}
	return providers
})

// Bundled returns the embedded schema of a provider, or nil if there is none.
// It has probed facts, but no descriptions.
func Bundled(source string) *Provider { return bundle()[Normalize(source)] }

// BundledSources returns the sources of the providers in the bundle, sorted.
func BundledSources() []string { return slices.Sorted(maps.Keys(bundle())) }
