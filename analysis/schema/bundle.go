package schema

import (
	"cmp"
	_ "embed" // for the bundle
	"slices"
	"sync"
)

// The bundle is written by cmd/packschemas. As a string it is never copied,
// and only the pages that are read get loaded.
//
//go:embed bundle.pack
var bundlePack string

var bundle = sync.OnceValue(func() []*Provider {
	providers := unpack(bundlePack)
	for _, p := range providers {
		p.bundled = true
	}
	return providers
})

// AllBundled returns the embedded schemas, by source and then from the newest. No two of a source have the same
// major version. They have probed facts, but no descriptions. The caller must not change the list.
func AllBundled() []*Provider { return bundle() }

// BundledSources returns the sources of the providers in the bundle, sorted.
func BundledSources() []string {
	var sources []string
	for _, p := range bundle() {
		sources = append(sources, p.Source)
	}
	return slices.Compact(sources)
}

// standIns are the providers that share most of a bundled provider's types, and its version numbers.
var standIns = map[string]string{"hashicorp/google-beta": "hashicorp/google"}

// bundledVersions returns the embedded schemas of a provider or of its stand-in, from the newest.
func bundledVersions(source string) []*Provider {
	source = cmp.Or(standIns[source], source)
	return slices.DeleteFunc(slices.Clone(bundle()), func(p *Provider) bool { return p.Source != source })
}

// Bundled returns the newest embedded schema of a provider or of its stand-in, or nil if there is none.
func Bundled(source string) *Provider {
	if versions := bundledVersions(Normalize(source)); len(versions) > 0 {
		return versions[0]
	}
	return nil
}

// successors has the next release for each bundled version that is far from the last. Constraints that allow both select a later one.
var successors = map[string]string{"hashicorp/azurerm 3.62.1": "3.63.0", "integrations/github 5.45.0": "6.0.0"}

// BundledFor returns the embedded schema of the major version that init selects under some constraints, or nil.
// The match is MaybeInUse if init may select that very version.
func BundledFor(source string, constraints []string) (*Provider, Match) {
	for _, p := range bundledVersions(source) {
		if p.Source == Builtin {
			return p, InUse
		}
		if !allowsMajor(constraints, p.Major()) {
			continue
		}
		successor := successors[p.Source+" "+p.Version]
		isOutdated := successor != "" && Allows(constraints, successor)
		switch {
		case isOutdated && majorOf(successor) != p.Major():
			return nil, NotInUse
		case isOutdated || p.Source != source || !Allows(constraints, p.Version):
			return p, NotInUse
		}
		return p, MaybeInUse
	}
	return nil, NotInUse
}
