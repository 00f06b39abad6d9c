package workspace

import (
	"cmp"
	"path/filepath"
	"slices"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/constraint"
	"hcl-ls/analysis/schema"
)

// Rules are the best at hand of those by which a provider validates a resource type.
type Rules struct {
	// Block is nil if there are none.
	*constraint.Block
	// Borrowed is the version that they were mined from, if the plan uses another. The two have the same major.
	Borrowed string
}

// Rules returns those of a resource.
func (p Provider) Rules(d *config.Decl) Rules {
	// A stand-in shares a provider's types, but not its lists of values.
	if d.Kind != config.Resource || p.ofOwnMajor() == nil || p.Schema.Source != p.Source {
		return Rules{}
	}
	t := constraint.Type{Mode: d.Mode, Name: d.Type}
	if own := p.packWith(t); own != nil {
		return Rules{Block: own.Rules(t)}
	}
	version := constraint.BundledVersion(p.Source, cmp.Or(p.Locked, p.Schema.Version))
	return Rules{Block: constraint.Bundled(p.Source, version).Rules(t), Borrowed: version}
}

// packWith returns the rules of the version that the plan uses or may use, if a type is among them, or else nil.
func (p Provider) packWith(t constraint.Type) *constraint.Pack {
	if p.Match == schema.NotInUse {
		return nil
	}
	if p.mined.Has(t) {
		return p.mined
	}
	if bundled := constraint.Bundled(p.Source, cmp.Or(p.Locked, p.Schema.Version)); bundled.Has(t) {
		return bundled
	}
	return nil
}

// withMinedRules adds the rules that the user's cache has beside the schema in some entry.
func (w *Workspace) withMinedRules(p Provider, entry string) Provider {
	name := constraint.CacheEntry(entry)
	if w.cachedSchemas().Entry(name) != nil {
		read, _ := decode(w, filepath.Join(w.options.Cache.Dir, name), constraint.ParsePack)
		p.mined = read.Value
		p.Hash = p.Hash.Mix(read.Hash)
	}
	return p
}

// UsedTypes returns the resource types of a provider that the root and the modules under it use.
// It also reports whether the rules of its version are at hand for all that the version has.
func (r *Root) UsedTypes(source string) (types []constraint.Type, areMined bool) {
	areMined = true
	for _, m := range r.tree().modules {
		for _, n := range m.All(config.Resource) {
			p := r.Provider(m, n.ProviderName)
			t := constraint.Type{Mode: n.Mode, Name: n.Type}
			if p.Source != source || slices.Contains(types, t) {
				continue
			}
			types = append(types, t)
			if p.PlannedWith(n.Decl) != nil && p.packWith(t) == nil {
				areMined = false
			}
		}
	}
	return types, areMined
}

// Version returns that of the provider which the plan uses or may use. It is empty if that is not known.
func (p Provider) Version() string {
	if p.Locked != "" || p.ofOwnMajor() == nil {
		return p.Locked
	}
	return p.Schema.Version
}
