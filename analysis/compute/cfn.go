package compute

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// checkStack compares a stack's parameters with those of its template.
func (v *evaluation) checkStack(o *resource.Object) {
	template := o.Template()
	if template == nil || template.OpenParameters || v.Validating {
		return
	}
	given := o.Config.Arguments["parameters"]
	at := v.decl.Block.DefRange()
	if x := syntax.Argument(v.decl.Block.Body, "parameters"); x != nil {
		at = x.Range()
	} else if len(v.decl.Nested("parameters")) > 0 {
		return
	}
	if given != cty.NilVal && (!given.IsKnown() || value.IsSecret(given)) {
		return
	}
	var passed map[string]cty.Value
	if given != cty.NilVal {
		passed = value.Fields(given)
	}
	var names, missing []string
	for _, parameter := range template.Parameters {
		names = append(names, parameter.Name)
		if _, ok := passed[parameter.Name]; !ok && !parameter.HasDefault {
			missing = append(missing, parameter.Name)
		}
	}
	const outcome = " The plan passes, but the apply fails."
	for _, name := range slices.Sorted(maps.Keys(passed)) {
		if !slices.Contains(names, name) {
			guess := syntax.NearMiss(name, names)
			missing = slices.DeleteFunc(missing, func(other string) bool { return other == guess })
			v.Report(problem.Problem{Code: problem.UnknownKey, Severity: problem.Warning, Range: keyRange(syntax.Argument(v.decl.Block.Body, "parameters"), name), Name: name, Candidates: names,
				Message: fmt.Sprintf("The stack's template has no parameter %q.", name) + outcome})
		}
	}
	if len(missing) > 0 {
		v.Report(problem.Problem{Code: problem.InvalidArgument, Severity: problem.Warning, Range: at,
			Message: "The stack's template needs a value for " + value.Printable(strings.Join(missing, ", ")) + "." + outcome})
	}
}

// keyRange returns the range of a key in an object expression, or else of the whole.
func keyRange(x hclsyntax.Expression, name string) hcl.Range {
	if object, ok := x.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			if key, _ := syntax.KeyName(item.KeyExpr); key == name {
				return item.KeyExpr.Range()
			}
		}
	}
	return x.Range()
}
