package workspace

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/constraint"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/vfs"
)

// Provider is the best schema at hand for a provider.
type Provider struct {
	// Schema is nil if there is none.
	Schema *schema.Provider
	Source string
	Match  schema.Match
	// OtherMajor says that Schema is of another major version than the plan uses. It still serves completion.
	OtherMajor bool
	// Locked is the version that the lock file selects, or empty.
	Locked string
	// mined are the rules that the user's cache has beside Schema, or nil.
	mined *constraint.Pack
	// Hash covers the fields above.
	Hash digest.Hash
}

// Release names the provider and the version of its schema: hashicorp/aws 6.1.0.
func (p Provider) Release() string {
	if p.Schema == nil {
		return p.Source
	}
	return strings.TrimSpace(p.Source + " " + p.Schema.Version)
}

// Resource returns the schema of a resource, or nil.
func (p Provider) Resource(mode schema.Mode, resourceType string) *schema.Block {
	if p.Schema == nil {
		return nil
	}
	return p.Schema.Resource(mode, resourceType)
}

// SchemaOf returns the schema of a resource or of a provider block, or nil.
func (p Provider) SchemaOf(d *config.Decl) *schema.Block {
	switch {
	case p.Schema == nil:
	case d.Kind == config.Resource:
		return p.Schema.Resource(d.Mode, d.Type)
	case d.Kind == config.Provider:
		return p.Schema.Config()
	}
	return nil
}

// PlannedWith is [Provider.SchemaOf] for evaluation. Types and defaults do not hold across major versions:
//
//	helm_release.app.metadata[0].name # a list in helm 2, and an object in helm 3
func (p Provider) PlannedWith(d *config.Decl) *schema.Block {
	return Provider{Schema: p.ofOwnMajor()}.SchemaOf(d)
}

// ofOwnMajor returns the schema, or nil if it is of another major version.
func (p Provider) ofOwnMajor() *schema.Provider {
	if p.OtherMajor {
		return nil
	}
	return p.Schema
}

// Provider returns the schema behind a provider's name in a module, such as aws or aws.west, in the environment that is shown.
func (w *Workspace) Provider(m *config.Module, name string) Provider {
	return w.ShownRoot(m.Dir).Provider(m, name)
}

// Providers gives the schemas of a module's resources and provider blocks, by their ProviderName.
type Providers map[string]Provider

// Hash covers the providers, which are those of m.
func (p Providers) Hash(m *config.Module) (hash digest.Hash) {
	for _, name := range m.UsedProviders() {
		hash = hash.Mix(p[name].Hash)
	}
	return hash
}

// Providers returns the schemas with which the root plans a module.
func (r *Root) Providers(m *config.Module) Providers {
	return r.providersOf.Get(m, func() Providers {
		providers := Providers{}
		for _, name := range m.UsedProviders() {
			providers[name] = r.selectProvider(m, name)
		}
		return providers
	})
}

// Provider returns the schema with which the root plans a provider's name in a module.
func (r *Root) Provider(m *config.Module, name string) Provider {
	if p, isUsed := r.Providers(m)[name]; isUsed {
		return p
	}
	return r.selectProvider(m, name)
}

func (r *Root) selectProvider(m *config.Module, name string) Provider {
	if r.Unit != nil {
		// A generated file may say which provider a name stands for.
		m = r.Module(m.Dir)
	}
	required := m.Requirement(name)
	constraints := distinct(slices.Concat(required.Constraints, r.constraints()[required.Source]))
	return r.providers.Get(required.Source+" "+strings.Join(constraints, ","), func() Provider {
		p := r.findProvider(required.Source, constraints)
		p.Source = required.Source
		p.Locked = r.lock[p.Source].Version
		p.Hash = p.Hash.Text(p.Source).Text(p.Locked).Int(int(p.Match))
		return p
	})
}

// gatherConstraints has an entry for each provider that a module of the tree uses or requires. init selects one version for them all.
func (r *Root) gatherConstraints() map[string][]string {
	all := map[string][]string{}
	add := func(required config.Requirement) {
		all[required.Source] = append(all[required.Source], required.Constraints...)
	}
	for _, m := range r.tree().modules {
		for name := range m.RequiredProviders() {
			add(m.Requirement(name))
		}
		for _, name := range m.UsedProviders() {
			add(config.Requirement{Source: m.Requirement(name).Source})
		}
	}
	for source, constraints := range all {
		all[source] = distinct(constraints)
	}
	return all
}

// findProvider leaves Source empty, and gives a Hash of the schema alone.
func (r *Root) findProvider(source string, constraints []string) Provider {
	w := r.workspace
	locked, isLocked := r.lock[source]
	if isLocked {
		constraints = []string{locked.Version}
	}
	key := source + " " + strings.Join(constraints, ",")
	bundled := w.saved.bundledSchemas.Get(key, func() Provider { return bundledSchema(source, constraints) })
	if given, _ := w.givenSchemas(); given[source].Schema != nil {
		// A file does not say which version it is of.
		return Provider{Schema: given[source].Schema.WithFactsOf(bundled.ofOwnMajor()), Match: schema.InUse, Hash: given[source].Hash.Mix(bundled.Hash)}
	}
	if isLocked {
		return w.lockedSchema(source, locked, bundled)
	}
	return w.saved.newestSchemas.Get(key, func() Provider { return w.newestSchema(source, constraints, bundled) })
}

// bundledSchema returns the bundle's schema of the major version that some constraints select, or else its newest, if any.
func bundledSchema(source string, constraints []string) Provider {
	bundled, match := schema.BundledFor(source, constraints)
	if bundled == nil {
		newest := schema.Bundled(source)
		return Provider{Schema: newest, OtherMajor: newest != nil}
	}
	return Provider{Schema: bundled, Match: match, Hash: digest.Hash{}.Text(bundled.Version)}
}

// lockedSchema returns the schema of just the version that a lock file selects if there is one, and else bundled.
func (w *Workspace) lockedSchema(source string, locked schema.Locked, bundled Provider) Provider {
	for _, name := range []string{schema.InstalledEntry(source, locked), schema.FetchedEntry(source, locked.Version)} {
		if cached := w.cachedSchema(name, schema.InUse); cached.Schema != nil {
			return cached
		}
	}
	if bundled.Match == schema.MaybeInUse {
		bundled.Match = schema.InUse
	}
	return bundled
}

// newestSchema returns the schema of the highest version at hand that some constraints allow if there is one, and else bundled.
func (w *Workspace) newestSchema(source string, constraints []string, bundled Provider) Provider {
	var names []string
	for _, entry := range w.cachedSchemas().Entries {
		names = append(names, entry.Name())
	}
	// The cache has to be of the major version that init selects, and to be no older than what the bundle offers.
	switch {
	case bundled.Match == schema.MaybeInUse:
		constraints = append(slices.Clip(constraints), ">= "+bundled.Schema.Version)
	case bundled.Match == schema.NotInUse && bundled.ofOwnMajor() != nil:
		constraints = append(slices.Clip(constraints), ">= "+bundled.Schema.Major())
	}
	for _, version := range schema.AllowedVersions(schema.FetchedVersions(source, names), constraints) {
		if cached := w.cachedSchema(schema.FetchedEntry(source, version), schema.MaybeInUse); cached.Schema != nil {
			return cached
		}
	}
	return bundled
}

// cachedSchemas lists the user's cache, and so has it watched.
func (w *Workspace) cachedSchemas() *vfs.Directory {
	if w.options.Cache.Dir == "" {
		return &vfs.Directory{}
	}
	return w.files.Directory(w.options.Cache.Dir)
}

// cachedSchema returns the entry of the user's cache with some name. Its Schema is nil if that is absent or damaged.
func (w *Workspace) cachedSchema(name string, match schema.Match) Provider {
	if w.cachedSchemas().Entry(name) == nil {
		return Provider{}
	}
	read, _ := decode(w, filepath.Join(w.options.Cache.Dir, name), schema.ParseEntry)
	return w.withMinedRules(Provider{Schema: read.Value, Match: match, Hash: read.Hash}, name)
}

// givenSchemas returns the providers in the user's schema files, by source.
func (w *Workspace) givenSchemas() (map[string]Provider, error) {
	given := map[string]Provider{}
	var faults []error
	for _, path := range w.options.SchemaFiles {
		read, err := decode(w, path, schema.Parse)
		faults = append(faults, err)
		for _, provider := range read.Value {
			given[provider.Source] = Provider{Schema: provider, Match: schema.InUse, Hash: read.Hash}
		}
	}
	return given, errors.Join(faults...)
}

// Need is a provider that a root plans with.
type Need struct {
	Source string
	// Locked is the version that the lock file selects, or empty. Constraints are those of all modules, in order.
	Locked      string
	Constraints []string
	// Met says that a schema which may be the one in use is at hand, and Given that it is from the user's schema files.
	Met, Given bool
}

// Needs returns the providers of the root and of all modules under it that are here, by source.
func (r *Root) Needs() []Need {
	given, _ := r.workspace.givenSchemas()
	var needs []Need
	for _, source := range slices.Sorted(maps.Keys(r.constraints())) {
		if source == schema.Builtin {
			continue
		}
		constraints := r.constraints()[source]
		needs = append(needs, Need{
			Source: source, Locked: r.lock[source].Version, Constraints: constraints,
			Met: r.findProvider(source, constraints).Match != schema.NotInUse, Given: given[source].Schema != nil,
		})
	}
	return needs
}

// LacksSchemas reports whether the lock file names a provider whose own schema is not at hand.
func (r *Root) LacksSchemas() bool {
	for source := range r.lock {
		if r.findProvider(source, nil).Match != schema.InUse {
			return true
		}
	}
	return false
}
