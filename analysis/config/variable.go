package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Var holds the properties of a variable or an output.
type Var struct {
	// Type is the constraint, with its optional attributes.
	Type     cty.Type
	Defaults *typeexpr.Defaults
	// TypeErrors are the faults of the type argument. With any, Type is dynamic.
	TypeErrors              hcl.Diagnostics
	Description, Deprecated string

	Sensitive, Ephemeral, Nullable bool
	// Const says that Terraform lets the source of a module use it.
	Const bool
}

// Mark returns v with the marks that the declaration puts on its value.
func (spec *Var) Mark(v cty.Value) cty.Value {
	return value.Summary{Sensitive: spec.Sensitive, Ephemeral: spec.Ephemeral}.MarkSecrets(v)
}

// bareTypes are the constraints that only a variable's own type argument may leave incomplete.
var bareTypes = map[string]cty.Type{"list": cty.List(cty.DynamicPseudoType), "map": cty.Map(cty.DynamicPseudoType)}

func readVar(block *hclsyntax.Block) *Var {
	v := &Var{
		Type:      cty.DynamicPseudoType,
		Sensitive: isOn(block, "sensitive"),
		Ephemeral: isOn(block, "ephemeral"),
		Const:     isOn(block, "const"),
		Nullable:  isOn(block, "nullable") || block.Body.Attributes["nullable"] == nil,
	}
	v.Description, _ = syntax.String(syntax.Argument(block.Body, "description"))
	v.Deprecated, _ = syntax.String(syntax.Argument(block.Body, "deprecated"))
	expr := syntax.Argument(block.Body, "type")
	if expr == nil {
		return v
	}
	if bare, ok := bareTypes[hcl.ExprAsKeyword(expr)]; ok {
		v.Type = bare
		return v
	}
	t, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
	v.TypeErrors = diags
	if !diags.HasErrors() {
		v.Type = t
		v.Defaults = defaults
	}
	return v
}

// isOn reports whether a bool argument is there and true. One that can't be read counts as true, which hides the most.
func isOn(block *hclsyntax.Block, name string) bool {
	expr := syntax.Argument(block.Body, name)
	if expr == nil {
		return false
	}
	literal, ok := syntax.Literal(expr)
	if !ok {
		return true
	}
	v, err := convert.Convert(literal, cty.Bool)
	return err != nil || v.IsNull() || v.True()
}

// Required reports whether a variable has no default.
func (d *Decl) Required() bool { return d.Kind == Variable && d.Expr == nil }
