package resource

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/value"
)

// Ignored says how much of a top-level argument or block type is in ignore_changes.
type Ignored uint8

// The extents, from the least.
const (
	NotIgnored    Ignored = iota
	PartlyIgnored         // ignore_changes = [tags["Owner"]]
	WhollyIgnored         // ignore_changes = [tags]
)

// IgnoredBy returns the test of a member's name that the argument ignore_changes stands for. That may be nil.
func IgnoredBy(ignoreChanges hclsyntax.Expression) func(name string) Ignored {
	extents := map[string]Ignored{}
	switch x := ignoreChanges.(type) {
	case nil:
	case *hclsyntax.TupleConsExpr:
		for _, item := range x.Exprs {
			path := config.StaticTraversal(item)
			if path == nil {
				continue
			}
			extent := WhollyIgnored
			if len(path.Traversal) > 1 {
				extent = PartlyIgnored
			}
			name := path.Traversal.RootName()
			extents[name] = max(extents[name], extent)
		}
	default: // ignore_changes = all
		return func(string) Ignored { return WhollyIgnored }
	}
	return func(name string) Ignored { return extents[name] }
}

// overruled returns a top-level member whose configuration differs from the state, and is ignored to that extent.
// An update keeps the old value, and a replacement takes the configured one.
func (o *Object) overruled(name string, extent Ignored, configured cty.Value) cty.Value {
	t := o.Schema.TypeOf(name)
	old := o.remembered(name)
	// Terraform hides the old value wherever the configured one is secret.
	if old == cty.NilVal || extent == PartlyIgnored || value.Scan(configured).Secret() {
		old = value.Inherit(o.hole(value.ProviderFills, name, t), configured)
	}
	if o.Action == Keep {
		return old
	}
	return value.Join(old, configured, value.Origins{o.origin(value.Changed, name)})
}
