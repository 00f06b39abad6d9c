package analysis

import (
	"iter"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/value"
)

// carrier is a reference or a function call whose value holds an unknown. A chain of causes goes from one to the next.
type carrier struct {
	// ref is an index into the declaration's Refs, or -1 for a function call.
	ref   int
	at    hcl.Range
	value cty.Value
}

func (c carrier) isReference() bool { return c.ref >= 0 }

// maxCarriers bounds what is kept of a declaration with many instances or long loops.
const maxCarriers = 4096

// carriers yields those of a declaration. Values hold no positions, so it evaluates the declaration again, once for each result.
func (in *Instance) carriers(n *config.Node) iter.Seq[carrier] {
	r := &result{Result: compute.Result{Base: n.Range}}
	if !n.IsAdopted() {
		r = in.result(n)
	}
	found := r.carriers.Load()
	if found == nil {
		found = new(in.traceCarriers(n, r.Base))
		r.carriers.Store(found)
	}
	return func(yield func(carrier) bool) {
		for _, c := range *found {
			c.at = n.Rebase(c.at, r.Base)
			if !yield(c) {
				return
			}
		}
	}
}

// traceCarriers gives ranges as if the declaration lay at base.
func (in *Instance) traceCarriers(n *config.Node, base hcl.Range) []carrier {
	var found []carrier
	in.Trace(n, AsUsed, compute.Tracer{Visit: func(_ addrs.Key, x hclsyntax.Expression, at hcl.Range, v cty.Value) {
		mayHoldUnknown := v.IsMarked() || !v.Type().IsPrimitiveType()
		if !mayHoldUnknown || len(found) == maxCarriers {
			return
		}
		c := carrier{ref: -1, at: config.Rebase(at, n.Range, base), value: v}
		switch x := x.(type) {
		case *hclsyntax.FunctionCallExpr:
			found = append(found, c)
		case *hclsyntax.ScopeTraversalExpr:
			c.ref = n.RefIndex(x)
			// A traversal is traced after each step too, and a loop variable is no reference.
			if at == x.SrcRange && c.isReference() && n.Refs[c.ref].Use >= 0 {
				found = append(found, c)
			}
		}
	}})
	return found
}

// maxTargets bounds the chains that are followed for one finding.
const maxTargets = 8

// targets returns the resources that the unknowns in the expression at a range come from, in order.
func (in *Instance) targets(n *config.Node, r hcl.Range) []addrs.Address {
	byText := map[string]addrs.Address{}
	for _, origin := range in.applyOrigins(n, r) {
		chain := in.chain(nil, n, r, origin)
		if target := chain[len(chain)-1].Target; target != nil && !target.HasUnseenKey() {
			byText[target.String()] = target
		}
	}
	var targets []addrs.Address
	for _, text := range slices.Sorted(maps.Keys(byText)) {
		targets = append(targets, byText[text])
	}
	return targets
}

// applyOrigins returns one origin for each block that gives the expression at a range a value which is known only after apply.
func (in *Instance) applyOrigins(n *config.Node, r hcl.Range) []value.Origin {
	var origins []value.Origin
	for c := range in.carriers(n) {
		if !c.isReference() || !c.at.Overlaps(r) {
			continue
		}
		for h := range cty.ValueMarksOfTypeDeep[*value.Hole](c.value) {
			origin, ok := h.Origins.Find(value.Unknown)
			sameBlock := func(other value.Origin) bool { return other.Dir == origin.Dir && other.Address == origin.Address }
			if ok && len(origins) < maxTargets && !slices.ContainsFunc(origins, sameBlock) {
				origins = append(origins, origin)
			}
		}
	}
	return origins
}
