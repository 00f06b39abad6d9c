package ide

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// judge tells which references are known only after apply, from the remembered values of declarations.
type judge struct {
	in *analysis.Instance
	// verdicts is by the hash of a reference.
	verdicts map[digest.Hash]bool
	// last is the word that was last judged, and lastVerdict holds for all of its reference.
	last        *scope.Word
	lastVerdict bool
}

// word reports whether a step is in a reference that is known only after apply.
func (j *judge) word(w *scope.Word) bool {
	if !w.SharesReference(j.last) {
		j.last = w
		j.lastVerdict = j.reference(w.Reference())
	}
	return j.lastVerdict
}

func stepName(step hcl.Traverser) string {
	name, _ := syntax.StepName(step)
	return name
}

// reference reports whether a reference, which may be nil, is known only after apply.
func (j *judge) reference(steps hcl.Traversal) bool {
	if steps == nil {
		return false
	}
	address, length := config.Target(steps)
	n := j.in.Module.Lookup(address)
	if n == nil {
		return false
	}
	key := digest.Of(address)
	for _, step := range steps[length:] {
		_, splat := step.(hcl.TraverseSplat)
		index, literal := scope.IndexOf(step)
		key = key.Text(stepName(step)).Bool(splat).Bool(literal).Int(index)
	}
	apply, ok := j.verdicts[key]
	if !ok {
		apply = j.declaration(n, steps[length:])
		j.verdicts[key] = apply
	}
	return apply
}

// declaration asks for one attribute or output: whole objects cost far more.
func (j *judge) declaration(n *config.Node, path hcl.Traversal) bool {
	if n.Kind == config.Variable || n.Kind == config.Local {
		return unknownAt(j.in.Value(n), path)
	}
	inner := scope.PastInstance(n, path)
	if len(inner) == 0 || stepName(inner[0]) == "" {
		return false
	}
	// A splat gives a list whose length is known.
	if _, splat := path[0].(hcl.TraverseSplat); splat {
		return false
	}
	if n.Kind == config.Resource {
		set := j.in.Resource(n)
		if set == nil {
			return false
		}
		v, _ := set.Project(config.Use{Target: n.Address, Attr: stepName(inner[0])})
		return unknownAt(v, path)
	}
	if n.Kind != config.Call {
		return false
	}
	children := j.in.Children(n)
	return len(children) > 0 && !slices.ContainsFunc(children, func(child *analysis.Instance) bool {
		output := child.Module.Output(stepName(inner[0]))
		return output == nil || !unknownAt(child.Value(output), inner[1:])
	})
}

// unknownAt reports whether the plan certainly has an unknown at a path into v.
func unknownAt(v cty.Value, path hcl.Traversal) bool {
	for _, step := range path {
		if v == cty.NilVal || value.IsUnknown(v) {
			break
		}
		if _, splat := step.(hcl.TraverseSplat); splat {
			return false
		}
		name := stepName(step)
		i, isPosition := scope.IndexOf(step)
		switch {
		case name != "":
			v = value.At(v, name)
		case isPosition && value.IsContainer(v) && value.ShapeOf(v) == value.Sequence:
			element, diags := hcl.Index(value.Bare(v), cty.NumberIntVal(int64(i)), nil)
			if diags.HasErrors() {
				return false
			}
			v = element
		default:
			v = value.Elem(v)
		}
	}
	return v != cty.NilVal && value.IsUnknown(v)
}
