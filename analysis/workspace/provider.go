package workspace

import (
	"context"
	"errors"
	"slices"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
)

// Provider is the best schema at hand for a provider.
type Provider struct {
	// Schema is nil if there is none.
	Schema *schema.Provider
	Source string
	Match  schema.Match
	// Hash covers the fields above.
	Hash digest.Hash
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

// Severity returns that of a disagreement with the schema.
func (p Provider) Severity() problem.Severity {
	return [...]problem.Severity{schema.NotInUse: problem.Silent, schema.MaybeInUse: problem.Warning, schema.InUse: problem.Error}[p.Match]
}

// Provider returns the schema behind a provider's name in a module, such as aws or aws.west, in the environment that is shown.
func (w *Workspace) Provider(m *config.Module, name string) Provider {
	return w.ShownRoot(m.Dir).Provider(m, name)
}

// Providers gives the schemas of a module's resources and provider blocks, by their ProviderName.
type Providers map[string]Provider

// Providers returns the schemas with which the root plans a module.
func (r *Root) Providers(m *config.Module) Providers {
	return r.providersOf.Get(m, func() Providers {
		providers := Providers{}
		for _, name := range m.UsedProviders() {
			providers[name] = r.Provider(m, name)
		}
		return providers
	})
}

// standIns are the providers that share most of a bundled provider's types.
var standIns = map[string]string{"hashicorp/google-beta": "hashicorp/google"}

// Provider returns the schema with which the root plans a provider's name in a module.
func (r *Root) Provider(m *config.Module, name string) Provider {
	required := m.Requirement(name)
	constraints := required.Constraints
	for _, ofRoot := range r.workspace.Module(r.Dir).RequiredProviders() {
		if ofRoot.Source == required.Source {
			constraints = slices.Concat(constraints, ofRoot.Constraints)
		}
	}
	return r.providers.Get(required.Source+" "+strings.Join(constraints, ","), func() Provider {
		p := r.findProvider(required.Source, constraints)
		p.Source = required.Source
		p.Hash = p.Hash.Text(p.Source).Int(int(p.Match))
		return p
	})
}

// findProvider leaves Source empty, and gives a Hash of Schema alone.
func (r *Root) findProvider(source string, constraints []string) Provider {
	if given, _ := r.workspace.givenSchemas(); given[source].Schema != nil {
		return given[source]
	}
	locked, isLocked := r.lock[source]
	if isLocked {
		if cached := r.workspace.cachedSchema(source, locked); cached.Schema != nil {
			return cached
		}
	}
	bundled := schema.Bundled(source)
	switch {
	case bundled == nil && standIns[source] != "":
		return Provider{Schema: schema.Bundled(standIns[source])}
	case bundled == nil:
		return Provider{}
	case source == "builtin/terraform", isLocked && locked.Version == bundled.Version:
		return Provider{Schema: bundled, Match: schema.InUse}
	case !isLocked && bundled.Allowed(constraints):
		return Provider{Schema: bundled, Match: schema.MaybeInUse}
	}
	return Provider{Schema: bundled}
}

// cachedSchema returns what the user's cache has for one build of a provider.
func (w *Workspace) cachedSchema(source string, locked schema.Locked) Provider {
	build := source + " " + locked.Version + " " + strings.Join(locked.Hashes, " ")
	cached := w.cachedSchemas.Get(build, func() *schema.Provider { return w.options.Cache.Get(source, locked) })
	return Provider{Schema: cached, Match: schema.InUse, Hash: digest.Of(build)}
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

// LoadSchemas runs Terraform or OpenTofu in a root, and with it the root's
// provider binaries, to put their schemas in the cache. program may be empty.
// The result shows after [Workspace.WithOptions].
func (w *Workspace) LoadSchemas(ctx context.Context, root, program string) ([]*schema.Provider, error) {
	if program == "" {
		program = map[dialect.Dialect]string{dialect.Terraform: "terraform", dialect.OpenTofu: "tofu"}[w.Root(root).Dialect]
	}
	return w.options.Cache.Load(ctx, program, root)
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
