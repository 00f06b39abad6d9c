package form

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"hcl-ls/analysis/syntax"
)

// maxVisits ends cycles, and locals that double at each level.
const maxVisits = 256

// visits counts the expressions that one question has looked at.
type visits int

// allowOne counts a further visit, and reports whether it is within the limit.
func (v *visits) allowOne() bool {
	*v++
	return *v <= maxVisits
}

// IsNumber reports whether v is the number n, and not a string that spells it.
func IsNumber(v cty.Value, n int64) bool { return v.RawEquals(cty.NumberIntVal(n)) }

// Constant returns the value of an expression that is made of literals, and of locals that hold them.
func (p Path) Constant() (cty.Value, bool) { return p.constant(new(visits)) }

// IsConstant reports whether [Path.Constant] has a value.
func (p Path) IsConstant() bool {
	_, ok := p.Constant()
	return ok
}

// conversions gives the type that a function converts its argument to.
var conversions = map[string]cty.Type{"tolist": SomeList, "tomap": cty.Map(cty.DynamicPseudoType)}

func (p Path) constant(spent *visits) (cty.Value, bool) {
	p = p.ThroughLocals()
	if v, ok := syntax.Literal(p.Expr()); ok {
		return v, true
	}
	if !spent.allowOne() {
		return cty.NilVal, false
	}
	switch x := p.Expr().(type) {
	case *hclsyntax.TupleConsExpr:
		elements := make([]cty.Value, len(x.Exprs))
		for i, element := range x.Exprs {
			v, ok := p.Down(element).constant(spent)
			if !ok {
				return cty.NilVal, false
			}
			elements[i] = v
		}
		return cty.TupleVal(elements), true
	case *hclsyntax.ObjectConsExpr:
		fields := map[string]cty.Value{}
		for _, item := range x.Items {
			name, named := syntax.KeyName(item.KeyExpr)
			v, ok := p.Down(item.ValueExpr).constant(spent)
			if !named || !ok {
				return cty.NilVal, false
			}
			fields[name] = v
		}
		return cty.ObjectVal(fields), true
	case *hclsyntax.FunctionCallExpr:
		want, converts := conversions[x.Name]
		if !converts || len(x.Args) != 1 || x.ExpandFinal {
			return cty.NilVal, false
		}
		if v, ok := p.Down(x.Args[0]).constant(spent); ok {
			converted, err := convert.Convert(v, want)
			return converted, err == nil
		}
	}
	return cty.NilVal, false
}

// AtMostOne reports whether the expression is 0 or 1 for all inputs, as var.on ? 1 : 0 is.
func (p Path) AtMostOne() bool { return p.atMostOne(new(visits)) }

func (p Path) atMostOne(spent *visits) bool {
	p = p.ThroughLocals()
	if x, ok := p.Expr().(*hclsyntax.ConditionalExpr); ok {
		return spent.allowOne() && p.Down(x.TrueResult).atMostOne(spent) && p.Down(x.FalseResult).atMostOne(spent)
	}
	v, ok := syntax.Literal(p.Expr())
	if !ok {
		return false
	}
	v, err := convert.Convert(v, cty.Number)
	return err == nil && (IsNumber(v, 0) || IsNumber(v, 1))
}
