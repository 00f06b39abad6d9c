package rules

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/problem"
	"hcl-ls/diagnostics/form"
)

// interpolationOnly reports an argument that is one interpolation. As in terraform fmt, those further inside are left alone.
//
//	name = "${var.name}"
var interpolationOnly = rule{
	wants:    func(attr *hclsyntax.Attribute) bool { return form.Is[*hclsyntax.TemplateWrapExpr](attr.Expr) },
	argument: checkInterpolationOnly,
}

func checkInterpolationOnly(l *linter, argument form.Path) {
	wrap := argument.Last().(*hclsyntax.Attribute).Expr.(*hclsyntax.TemplateWrapExpr)
	p := argument.Down(wrap)
	r := l.add(p, problem.LegacySyntax, problem.Hint, `Since Terraform 0.12 an expression needs no "${…}" around it.`)
	r.Remedy.Ground = OwnText
	r.Remedy.Propose = func(*Request) []Fix {
		return []Fix{safe(`Remove the "${…}"`, form.Hoist(p, p.Down(wrap.Wrapped))...)}
	}
}
