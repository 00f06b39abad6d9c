package analysis

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/schema"
)

// Provider is the best schema at hand for a provider.
type Provider struct {
	// Schema is nil if there is none.
	Schema *schema.Provider
	Source string
	// Severity is that of a disagreement with the schema: an error if it is that
	// of the version in use, a warning if it may be, and else silent.
	Severity eval.Severity
}

// Resource returns the schema of a resource, or nil.
func (p Provider) Resource(mode schema.Mode, resourceType string) *schema.Block {
	if p.Schema == nil {
		return nil
	}
	return p.Schema.Resource(mode, resourceType)
}

// Provider returns the schema behind a provider's name in a module, such as aws or aws.west.
func (s *Snapshot) Provider(m *config.Module, name string) Provider {
	return s.Root(s.Roots(m.Dir)[0]).provider(m, name)
}

// schemaOf returns the provider of a resource or a provider block.
func (in *Instance) schemaOf(n *config.Node) Provider {
	p, ok := in.schemas[n.ProviderName]
	if !ok {
		if p = in.Root.provider(in.Module, n.ProviderName); in.schemas == nil {
			in.schemas = map[string]Provider{}
		}
		in.schemas[n.ProviderName] = p
	}
	return p
}

// standIns are the providers that share most of a bundled provider's types.
var standIns = map[string]string{"hashicorp/google-beta": "hashicorp/google"}

// cacheKey is where the disk keeps schemas from the user's cache. It is no real path.
const cacheKey = "\x00cache"

func (r *Root) provider(m *config.Module, name string) Provider {
	s, required := r.snapshot, m.Requirement(name)
	constraints := required.Constraints
	for _, other := range s.Module(r.Dir).RequiredProviders() {
		if other.Source == required.Source {
			constraints = slices.Concat(constraints, other.Constraints)
		}
	}
	return r.providers.get(required.Source+" "+strings.Join(constraints, ","), func() Provider {
		p := Provider{Source: required.Source, Severity: eval.Error, Schema: s.givenSchemas().providers[required.Source]}
		locked, isLocked := r.lock[p.Source]
		if p.Schema == nil && isLocked && s.options.Cache.Dir != "" {
			key := filepath.Join(cacheKey, p.Source, locked.Version, strings.Join(locked.Hashes, ""))
			p.Schema = s.disk.parsed.get(key, func() any { return s.options.Cache.Get(p.Source, locked) }).(*schema.Provider)
		}
		if p.Schema != nil {
			return p
		}
		switch p.Schema = schema.Bundled(p.Source); {
		case p.Schema == nil:
			if p.Severity = eval.Silent; standIns[p.Source] != "" {
				p.Schema = schema.Bundled(standIns[p.Source])
			}
		case p.Source == "builtin/terraform" || isLocked && locked.Version == p.Schema.Version:
		case !isLocked && p.Schema.Allowed(constraints):
			p.Severity = eval.Warning
		default:
			p.Severity = eval.Silent
		}
		return p
	})
}

type givenSchemas struct {
	providers map[string]*schema.Provider
	hash      digest.Hash
	err       error
}

func (s *Snapshot) givenSchemas() givenSchemas {
	var given givenSchemas
	for _, path := range s.options.SchemaFiles {
		read := parse(s.disk, path, schema.Parse)
		given.hash, given.err = given.hash.Mix(read.hash), errors.Join(given.err, read.err)
		for _, provider := range read.value {
			if given.providers == nil {
				given.providers = map[string]*schema.Provider{}
			}
			given.providers[provider.Source] = provider
		}
	}
	return given
}

// LoadSchemas runs Terraform or OpenTofu in a root, and with it the root's
// provider binaries, to put their schemas in the cache. Program may be empty.
// Snapshots see the result after [Snapshot.WithOptions].
func (s *Snapshot) LoadSchemas(ctx context.Context, root, program string) ([]*schema.Provider, error) {
	if program == "" {
		program = map[funcs.Dialect]string{funcs.Terraform: "terraform", funcs.OpenTofu: "tofu"}[s.Root(root).Dialect]
	}
	return s.options.Cache.Load(ctx, program, root)
}

// LacksSchemas reports whether a root's lock file names a provider whose exact schema is not at hand.
func (s *Snapshot) LacksSchemas(root string) bool {
	for source, locked := range s.Root(root).lock {
		bundled := schema.Bundled(source)
		if (bundled == nil || bundled.Version != locked.Version) && s.givenSchemas().providers[source] == nil && s.options.Cache.Get(source, locked) == nil {
			return true
		}
	}
	return false
}
