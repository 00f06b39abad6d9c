package rules

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics/form"
)

// misfit is a value that doesn't fit the type that is wanted. The rules for type mismatches look for the innermost.
type misfit struct {
	// Path is the expression that gives the value. It is zero for an element that is not written out.
	form.Path
	// key is set for an element of a map or an object.
	key   string
	value cty.Value
	want  cty.Type
}

func (m misfit) isWritten() bool { return m.Owner != nil }

// misfitsOf returns the value of a type mismatch at p, and then each element at fault inside the one before, as far as they are written out.
func misfitsOf(r *Report, p form.Path) []misfit {
	f := r.Finding
	hasDetails := f.Value != cty.NilVal && f.Want != cty.NilType
	if !hasDetails || p.Expr() == nil || !p.Span().Same(r.At) {
		return nil
	}
	misfits := []misfit{{Path: p, value: f.Value, want: f.Want}}
	for {
		outer := misfits[len(misfits)-1]
		element, ok := outer.firstBadElement()
		if !ok || !element.isWritten() || outer.isMixedBy(element) {
			return misfits
		}
		misfits = append(misfits, element)
	}
}

// isMixedBy reports whether m is a map of primitive values, and its element is a collection.
func (m misfit) isMixedBy(element misfit) bool {
	return m.want.IsMapType() && element.want.IsPrimitiveType() && !element.value.Type().IsPrimitiveType()
}

// firstBadElement returns false unless m is a map or an object with an element that doesn't fit.
func (m misfit) firstBadElement() (misfit, bool) {
	if !value.IsContainer(m.value) || value.ShapeOf(m.value) != value.Mapping {
		return misfit{}, false
	}
	for key, v := range value.Elements(m.value) {
		element := misfit{key: value.Bare(key).AsString(), value: v, want: cty.DynamicPseudoType}
		if m.want.IsMapType() {
			element.want = m.want.ElementType()
		} else if m.want.IsObjectType() && m.want.HasAttribute(element.key) {
			element.want = m.want.AttributeType(element.key)
		}
		if _, err := eval.Convert(v, element.want); err != nil {
			element.Path = m.writtenElement(element.key)
			return element, true
		}
	}
	return misfit{}, false
}

// writtenElement returns the expression that m's braces give for a key, or the zero path. The last one wins.
func (m misfit) writtenElement(key string) form.Path {
	if object, ok := m.Expr().(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range slices.Backward(object.Items) {
			if name, ok := syntax.KeyName(item.KeyExpr); ok && name == key {
				return m.Inner().Down(item.ValueExpr)
			}
		}
	}
	return form.Path{}
}
