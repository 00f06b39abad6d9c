package resource

import (
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
)

// doubted returns the known argument v of in as a hole, if the object doubts arguments and nothing shows what the provider
// plans for this one. Otherwise it returns v. attr is nil if there is no schema for it.
func (o *Object) doubted(in body, attr *schema.Attribute, name string, v cty.Value) cty.Value {
	if !o.DoubtsArguments || !mayHoldText(v.Type()) || !v.IsWhollyKnown() || o.keeps(in, attr) {
		return v
	}
	return value.Inherit(o.inPlaceOf(v, value.Unproven, in.path+name), v)
}

// keeps reports whether the plan certainly holds what we compute for an argument. attr may be nil.
func (o *Object) keeps(in body, attr *schema.Attribute) bool {
	switch {
	case o.Provider == schema.Builtin || o.Action == Defer:
		return true
	case attr == nil:
		return false
	case o.Mode == schema.Managed && !in.schema.Legacy:
		// Terraform refuses a plan that changes an argument, unless it comes from the old SDK.
		return true
	}
	return attr.Rewrite != schema.MayRewrite
}

// mayHoldText leaves out numbers and bools, which have only one spelling.
func mayHoldText(t cty.Type) bool {
	if t.IsCollectionType() {
		return mayHoldText(t.ElementType())
	}
	return t != cty.Number && t != cty.Bool
}
