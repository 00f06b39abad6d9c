package scope

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
)

// FunctionName returns the name of the function that is called, without core::.
func FunctionName(x *hclsyntax.FunctionCallExpr) string { return funcs.Name(x.Name) }

// FunctionIn describes the function that a file calls by a name: one of Terragrunt's own, or one that is built into a dialect.
// It returns nil for any other.
func FunctionIn(s *analysis.Snapshot, file *syntax.File, name string, d dialect.Dialect) *schema.Function {
	if f := terragrunt.FindFunction(name); f != nil && s.IsTerragrunt(file) {
		return &f.Function
	}
	if f := funcs.Lookup(name, d); f != nil {
		return DescribeFunction(f)
	}
	return nil
}

// DescribeFunction describes a built-in function as a provider describes its own.
func DescribeFunction(f *funcs.Func) *schema.Function {
	described := &schema.Function{Name: f.Name, Description: f.Doc, Returns: f.Returns()}
	for _, p := range f.Params() {
		described.Params = append(described.Params, schema.Param{Name: p.Name, Type: p.Type})
	}
	if p := f.VarParam(); p != nil {
		described.Variadic = &schema.Param{Name: p.Name, Type: p.Type}
	}
	return described
}
