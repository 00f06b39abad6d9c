// Package fetch puts the remote modules and the provider schemas that a workspace lacks into the user's cache.
//
// It speaks to no registry itself. The user's own Terraform or OpenTofu does, in a scratch root inside the
// cache, so their credentials and mirrors apply and nothing is written into a repository. Entries appear
// whole or not at all, so processes may share the cache, and may be killed. Call it only at the user's request.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// WithUserCache returns options whose caches are in the user's cache directory, if there is one.
func WithUserCache(options workspace.Options) workspace.Options {
	if dir, err := os.UserCacheDir(); err == nil {
		options.Cache = schema.Cache{Dir: filepath.Join(dir, "hcl-ls", "schemas")}
		options.ModuleCache = filepath.Join(dir, "hcl-ls", "modules")
	}
	return options
}

// Request says what to fetch, and how.
type Request struct {
	// Roots are the directories of the root modules to serve.
	Roots []string
	// Program is run in place of terraform or tofu, unless it is empty.
	Program string
	// Refresh asks again for all in the cache that may have a successor: a ref, or a version within a constraint.
	Refresh bool
	// NoRules leaves out the mining of the providers' rules, which takes longer than all else.
	NoRules bool
	// Started, if set, is told each item that work starts on, with the number that are done and the number known so far.
	Started func(name string, done, total int)
}

// RootsOf returns the directories of the roots that plan the modules in some directories, in order.
func RootsOf(w *workspace.Workspace, dirs []string) []string {
	var roots []string
	for _, id := range w.EnvironmentsPlanning(dirs) {
		roots = append(roots, w.Environment(id).Root.Dir)
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

// Item is the outcome for one module package or one provider.
type Item struct {
	// Name is its kind, source and version: "provider hashicorp/aws 5.99.0". It has no credentials, nor has Err.
	Name string
	// NeededBy is the first file or root that asks for it.
	NeededBy string
	// Err is nil if it is now in the cache.
	Err error
}

// Result lists each item once.
type Result struct{ Fetched, Failed []Item }

// Summary returns one sentence about the result.
func (r Result) Summary() string {
	switch {
	case len(r.Fetched)+len(r.Failed) == 0:
		return "Nothing is missing."
	case len(r.Failed) == 0:
		return "Fetched " + value.Count(len(r.Fetched), "item") + "."
	}
	return fmt.Sprintf("Fetched %s; %d failed.", value.Count(len(r.Fetched), "item"), len(r.Failed))
}

// fetcher is one run.
type fetcher struct {
	Request
	ctx     context.Context
	scratch *scratch
	// workspace is read anew after each change to the cache.
	workspace *workspace.Workspace
	result    Result
	failed    map[packageKey]bool
	// done and total count what was asked for. One request may bring several items.
	done, total int
}

var errNoCache = errors.New("there is no cache directory: set HOME or XDG_CACHE_HOME")

// Run fetches what some roots lack. The failure of an item is in the result. An error means that the
// run ended early, and comes with what was done. The cache's news show after [workspace.Workspace.WithOptions].
func Run(ctx context.Context, w *workspace.Workspace, request Request) (Result, error) {
	options := w.Options()
	if options.ModuleCache == "" || options.Cache.Dir == "" {
		return Result{}, errNoCache
	}
	f := &fetcher{Request: request, ctx: ctx, scratch: newScratch(options), workspace: w.WithOptions(options), failed: map[packageKey]bool{}}
	defer f.scratch.remove()
	// Modules come first, since they bring providers and constraints of their own.
	err := f.fetchModules()
	if err == nil {
		err = f.fetchProviders()
	}
	return f.result, err
}

func (f *fetcher) reload() { f.workspace = f.workspace.WithOptions(f.workspace.Options()) }

func (f *fetcher) start(name string) {
	if f.Started != nil {
		f.Started(value.Printable(name), f.done, f.total)
	}
}

func (f *fetcher) finish(item Item) {
	item.Name = value.Printable(strings.TrimSpace(item.Name))
	if item.Err == nil {
		f.result.Fetched = append(f.result.Fetched, item)
	} else {
		f.result.Failed = append(f.result.Failed, item)
	}
}
