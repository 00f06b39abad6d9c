package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/constraint"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/schema"
)

// wantedProvider is the first root that asks for a provider in some way.
type wantedProvider struct {
	source string
	// constraint is the version itself if that is locked.
	constraint string
	locked     bool
	dialect    dialect.Dialect
	neededBy   string
	// types are those whose rules are wanted, by all the roots that ask in that way.
	types []constraint.Type
}

func (p wantedProvider) name() string {
	return strings.TrimSpace("provider " + p.source + " " + p.constraint)
}

// wantedProviders has the locked versions of each provider last, since a constraint may select one of them.
func (f *fetcher) wantedProviders() []wantedProvider {
	var wanted []wantedProvider
	for _, dir := range f.Roots {
		root := f.workspace.Root(dir)
		for _, need := range root.Needs() {
			p := wantedProvider{
				source: need.Source, constraint: cmp.Or(need.Locked, joinConstraints(need.Constraints)), locked: need.Locked != "",
				dialect: root.Dialect, neededBy: dir,
			}
			areMined := true
			if !f.NoRules && !need.Given {
				p.types, areMined = root.UsedTypes(need.Source)
			}
			isStale := f.Refresh && !p.locked && !need.Given
			if need.Met && !isStale && areMined {
				continue
			}
			if i := slices.IndexFunc(wanted, func(other wantedProvider) bool { return other.name() == p.name() }); i >= 0 {
				wanted[i].types = append(wanted[i].types, p.types...)
			} else {
				wanted = append(wanted, p)
			}
		}
	}
	rank := map[bool]int{true: 1}
	slices.SortStableFunc(wanted, func(a, b wantedProvider) int {
		return cmp.Or(strings.Compare(a.source, b.source), rank[a.locked]-rank[b.locked])
	})
	return wanted
}

// joinConstraints returns one constraint that has each term of some others once.
func joinConstraints(constraints []string) string {
	var terms []string
	for term := range strings.SplitSeq(strings.Join(constraints, ","), ",") {
		if term = strings.TrimSpace(term); term != "" {
			terms = append(terms, term)
		}
	}
	slices.Sort(terms)
	return strings.Join(slices.Compact(terms), ", ")
}

// fetchProviders takes one provider at a time: a user's plugin cache is not safe for more.
func (f *fetcher) fetchProviders() error {
	wanted := f.wantedProviders()
	f.total += len(wanted)
	// binaries keeps what the constraints on one provider select, since many select the same.
	var binaries string
	for i, p := range wanted {
		program, err := findProgram(f.Program, p.dialect)
		if err != nil {
			return err
		}
		if i == 0 || p.locked || p.source != wanted[i-1].source {
			_ = os.RemoveAll(binaries)
			if binaries, err = f.scratch.newDir(); err != nil {
				return err
			}
		}
		f.start(p.name())
		version, err := f.fetchProvider(program, p, binaries)
		f.done++
		switch {
		case f.ctx.Err() != nil:
			return f.ctx.Err()
		case err != nil:
			f.finish(Item{Name: p.name(), NeededBy: p.neededBy, Err: explain(err, "")})
		case version != "":
			f.finish(Item{Name: "provider " + p.source + " " + version})
		}
	}
	return nil
}

// fetchProvider returns the version whose schema or rules it has put in the cache, or "" if that had them already.
func (f *fetcher) fetchProvider(program program, p wantedProvider, binaries string) (string, error) {
	if p.locked && f.isCached(p, p.constraint) {
		return "", nil
	}
	dir, err := f.scratch.newRoot(requiring(map[string]string{p.source: p.constraint}))
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	// The scratch root has no lock file to break.
	at := inScratch(dir, "TF_PLUGIN_CACHE_DIR="+binaries, "TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE=1")
	if err := program.run(f.ctx, at, io.Discard, "init", "-backend=false", "-input=false"); err != nil {
		return "", err
	}
	lock, err := os.ReadFile(filepath.Join(dir, schema.LockFile))
	version := schema.ParseLock(lock)[p.source].Version
	entry := schema.FetchedEntry(p.source, version)
	if err != nil || entry == "" {
		return "", errors.New(program.name() + " init selected no version")
	}
	if f.isCached(p, version) {
		return "", nil
	}

	providers, err := program.schemas(f.ctx, at)
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(providers, func(got *schema.Provider) bool { return got.Source == p.source })
	if i < 0 {
		return "", errors.New(program.name() + " printed no schema for it")
	}
	providers[i].Version = version
	cache := f.workspace.Options().Cache
	if err := cache.Put(entry, providers[i]); err != nil {
		return "", err
	}
	path := filepath.Join(cache.Dir, entry)
	types := typesToMine(providers[i], path, p.types)
	if f.NoRules || len(types) == 0 {
		return version, nil
	}
	f.start("rules of provider " + p.source + " " + version)
	return version, mineRules(program.miner(f.ctx, dir, providers[i]), path, types)
}

// isCached reports whether the cache has all that is wanted of a version. It looks at the disk, where this run or another may just have put it.
func (f *fetcher) isCached(p wantedProvider, version string) bool {
	path := filepath.Join(f.workspace.Options().Cache.Dir, schema.FetchedEntry(p.source, version))
	entry, _ := os.ReadFile(path)
	provider, err := schema.ParseEntry(entry)
	return err == nil && len(unminedAmong(p.types, provider, minedRules(path))) == 0
}

// requiring returns the text of a root that requires some providers. constraints is by source, and may hold "".
func requiring(constraints map[string]string) []byte {
	file := hclwrite.NewEmptyFile()
	body := file.Body().AppendNewBlock("terraform", nil).Body().AppendNewBlock("required_providers", nil).Body()
	for i, source := range slices.Sorted(maps.Keys(constraints)) {
		fields := map[string]cty.Value{"source": cty.StringVal(source)}
		if constraints[source] != "" {
			fields["version"] = cty.StringVal(constraints[source])
		}
		body.SetAttributeValue(fmt.Sprint("p", i), cty.ObjectVal(fields))
	}
	return file.Bytes()
}

// schemas runs the providers that are installed at a place.
func (p program) schemas(ctx context.Context, at place) ([]*schema.Provider, error) {
	var out bytes.Buffer
	if err := p.run(ctx, at, &out, "providers", "schema", "-json"); err != nil {
		return nil, err
	}
	providers, err := schema.Parse(out.Bytes())
	if err != nil {
		return nil, fmt.Errorf("cannot read what %s printed: %w", p.name(), err)
	}
	return providers, nil
}
