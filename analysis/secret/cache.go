package secret

import (
	"runtime"
	"slices"
	"sync"
	"weak"

	"hcl-ls/analysis/config"
)

// cacheKey holds a declaration by identity, since places point into its tree.
type cacheKey struct {
	decl weak.Pointer[config.Decl]
	to   Receiver
}

// cache holds the Places for each cacheKey, until its declaration is collected.
var cache sync.Map

// cached is [search], done once. Each evaluation of a declaration needs its places, in each instance of its module.
func cached(d *config.Decl, to Receiver) Places {
	key := cacheKey{weak.Make(d), to}
	if places, ok := cache.Load(key); ok {
		return places.(Places)
	}
	places := slices.Clip(search(d, to))
	cache.Store(key, places)
	runtime.AddCleanup(d, func(key cacheKey) { cache.Delete(key) }, key)
	return places
}
