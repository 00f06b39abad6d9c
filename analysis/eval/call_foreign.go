package eval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
)

// removedFunctions gives what to write in place of each function that Terraform once had.
var removedFunctions = map[string]string{"list": "tolist([…])", "map": "tomap({…})"}

// foreignCall evaluates a call of anything but a built-in function.
func (e *Evaluator) foreignCall(x *hclsyntax.FunctionCallExpr) cty.Value {
	before := len(e.Problems)
	args := e.values(x.Args)
	e.risks++
	name := funcs.Name(x.Name)
	if strings.HasPrefix(name, "provider::") {
		if e.Failed(before) {
			return value.ScanAll(args...).MarkSecrets(value.Gap(value.NoFunction, name+"()"))
		}
		return e.providerCall(x, args)
	}
	if replacement, removed := removedFunctions[name]; removed {
		// One report covers the calls inside: list(map("a", 1)).
		e.Problems = slices.DeleteFunc(e.Problems, func(inner problem.Problem) bool {
			return inner.Code == problem.LegacySyntax && x.Range().ContainsOffset(inner.Range.Start.Byte)
		})
		return e.fail(problem.LegacySyntax, x.NameRange, "%s() went away after Terraform 0.14. Write %s.", name, replacement)
	}
	p := e.noFunction(name)
	p.Range = x.NameRange
	e.Report(p)
	if p.Severity == problem.Error {
		return value.Blank(cty.DynamicPseudoType)
	}
	return value.ScanAll(args...).MarkSecrets(value.Gap(value.NoFunction, name+"()"))
}

// noFunction returns the problem of a name that the dialect lacks, without its range.
func (e *Evaluator) noFunction(name string) problem.Problem {
	switch {
	case e.DialectAssumed && funcs.Lookup(name, dialect.OpenTofu) != nil:
		message := name + " exists only in OpenTofu. If you use that, set dialect to opentofu."
		return problem.Problem{Code: problem.InvalidExpression, Severity: problem.Warning, Message: message}
	case e.Newer:
		return problem.Problem{Severity: problem.Silent}
	}
	p := problem.Problem{Code: problem.InvalidExpression, Severity: problem.Error, Message: "There is no function " + name + ".", Name: name}
	for _, f := range funcs.All(e.Dialect) {
		p.Candidates = append(p.Candidates, f.Name)
	}
	return p
}
