package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
)

func (e *Evaluator) object(x *hclsyntax.ObjectConsExpr) cty.Value {
	b := entries{keyed: true, fields: make(map[string]cty.Value, len(x.Items))}
	failed := false
	for _, item := range x.Items {
		before := len(e.Problems)
		key, ok := e.key(item.KeyExpr)
		keyFailed := !ok || e.Failed(before)
		v := e.Value(item.ValueExpr)
		if keyFailed {
			failed = true
			continue
		}
		b.note(key, certain)
		// A later key replaces an earlier one, and we may not see which are equal:
		//
		//	{ a = 1, (var.key) = 2 }.a # 1 or 2
		if !key.IsKnown() {
			for name, earlier := range b.fields {
				b.fields[name] = value.Join(earlier, v, b.origins)
			}
		}
		for i := range b.unsure {
			b.unsure[i].presence = possible
		}
		b.add(key, v, certain)
	}
	if failed {
		return value.Blank(cty.DynamicPseudoType)
	}
	if b.unknown {
		// hcl drops the marks of the keys here.
		b.secrets = nil
	}
	return b.result()
}

// key converts the value of x to the key of an object, or reports that it can't.
func (e *Evaluator) key(x hclsyntax.Expression) (cty.Value, bool) {
	key := e.Value(x)
	if key.IsNull() {
		e.fail(problem.InvalidExpression, x.Range(), "This key is null.")
		return key, false
	}
	if value.IsUnknown(key) {
		return key, true
	}
	e.riskUnless(key, cty.String)
	converted, err := Convert(key, cty.String)
	if err != nil {
		e.Mismatch(x.Range(), key, cty.String, "This key", err)
	}
	return converted, err == nil
}

// objectKey evaluates what stands before an equals sign, where a bare word is a string.
func (e *Evaluator) objectKey(x *hclsyntax.ObjectConsKeyExpr) cty.Value {
	if !x.ForceNonLiteral {
		if traversal, ok := x.Wrapped.(*hclsyntax.ScopeTraversalExpr); ok && len(traversal.Traversal) > 1 {
			return e.fail(problem.InvalidExpression, x.Range(), "This key is ambiguous. Put it in parentheses if it is a reference, or in quotes if it is a name.")
		}
		if name := hcl.ExprAsKeyword(x.Wrapped); name != "" {
			return cty.StringVal(name)
		}
	}
	return e.Value(x.Wrapped)
}
