package compute

import (
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/value"
)

// call evaluates the count or for_each of a module call. The value is only there to be hashed: it covers the expansion.
func (v *evaluation) call() {
	x := v.Expand(v.decl)
	v.result.Expansion = x
	parts := []cty.Value{cty.NumberIntVal(int64(x.Repetition)), cty.BoolVal(x.NonEmpty)}
	if x.Unseen != nil {
		keys := x.Unseen.New(cty.DynamicPseudoType)
		if x.Unseen.Term != nil {
			keys = value.WithTerm(keys, x.Unseen.Term)
		}
		parts = append(parts, keys)
	}
	for _, instance := range x.Instances {
		for _, part := range []cty.Value{instance.Key, instance.Value} {
			if part != cty.NilVal {
				parts = append(parts, part)
			}
		}
	}
	v.yield(cty.TupleVal(parts))
}

// argument evaluates an argument of a module call, for each instance of the call.
func (v *evaluation) argument() {
	x := v.inputs.Call.Expansion
	if x == nil {
		x = eval.Undecided(v.decl, v.Validating)
	}
	v.eachInstance(x, func(eval.Instance) {
		v.result.Passed = append(v.result.Passed, v.keep(v.expression(v.decl.Expr)))
	})
}
