package diagnostics

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// misfit explains a value that doesn't fit its type, by the innermost part at fault.
func (l *linter) misfit(d *Diagnostic, p site) bool {
	f := d.finding
	return f.Value != cty.NilVal && f.Want != cty.NilType && p.expr() != nil && samePlace(p.span(), d.At) && l.misfitIn(d, p, f.Value, f.Want)
}

func (l *linter) misfitIn(d *Diagnostic, p site, v cty.Value, want cty.Type) bool {
	if l.nestedList(d, p, v, want) {
		return true
	}
	if !value.IsContainer(v) || value.ShapeOf(v) != value.Mapping {
		return false
	}
	written := map[string]site{}
	if object, ok := p.expr().(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			if name, ok := syntax.KeyName(item.KeyExpr); ok {
				written[name] = p.inner().down(item.ValueExpr)
			}
		}
	}
	for key, element := range value.Elements(v) {
		name, inner := value.Bare(key).AsString(), cty.DynamicPseudoType
		if want.IsMapType() {
			inner = want.ElementType()
		} else if want.IsObjectType() && want.HasAttribute(name) {
			inner = want.AttributeType(name)
		}
		if _, err := eval.Convert(element, inner); err == nil {
			continue
		}
		at, isWritten := written[name]
		if !want.IsMapType() || !inner.IsPrimitiveType() || element.Type().IsPrimitiveType() || value.IsSecret(d.finding.Value) {
			return isWritten && l.misfitIn(d, at, element, inner)
		}
		noun := value.WithArticle(value.Noun(element.Type()))
		d.reword(problem.TypeMismatch, d.At, fmt.Sprintf("The element %q is %s, which a %s can't hold. The type %s would hold it. Where the type is fixed, encode the element with jsonencode.",
			value.Clip(name, maxQuoted), noun, value.TypeName(want), value.Clip(value.TypeName(holder(v.Type())), 2*maxQuoted)))
		if isWritten {
			d.Related = append(d.Related, Related{at.span(), "the element that is " + noun})
		}
		if isWritten && inner == cty.String {
			d.fixes = func(*fixer) []Fix {
				return []Fix{{"Encode the element as JSON, which its readers must decode", false, around(at.span(), at.inner().span(), "jsonencode(", ")")}}
			}
		}
		return true
	}
	return false
}

// maxQuoted is the length at which a message cuts a key.
const maxQuoted = 60

// holder returns the type constraint that a person would write for values of a type.
func holder(t cty.Type) cty.Type {
	var parts []cty.Type
	switch {
	case t.IsTupleType():
		for _, element := range t.TupleElementTypes() {
			parts = append(parts, holder(element))
		}
		if common := funcs.Unify(parts); len(parts) > 0 && common != cty.NilType {
			return cty.List(common)
		}
		return someList
	case t.IsObjectType() && len(t.AttributeTypes()) > 0:
		fields, same := map[string]cty.Type{}, true
		for name, field := range t.AttributeTypes() {
			fields[name] = holder(field)
			parts = append(parts, fields[name])
			same = same && fields[name].Equals(parts[0])
		}
		if same {
			return cty.Map(parts[0])
		}
		return cty.Object(fields)
	}
	return t
}
