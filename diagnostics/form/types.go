package form

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// SomeList stands for any list, set or tuple.
var SomeList = cty.List(cty.DynamicPseudoType)

// listFunctions give a sequence whose type follows from their arguments.
var listFunctions = []string{"coalescelist", "concat", "distinct", "flatten", "keys", "reverse", "slice", "tolist", "toset", "values"}

// textAttributes are strings in every version of a provider, if they are in one.
var textAttributes = []string{"id", "arn"}

// Types tells the type that an expression has for all inputs. What it can't tell is dynamic. It serves one question.
type Types struct {
	snapshot *analysis.Snapshot
	// exactOnly rules out a schema that may be of another version.
	exactOnly bool
	spent     visits
}

// Likely returns types that are good enough for a report: they take a bundled schema at its word.
func Likely(s *analysis.Snapshot) *Types { return &Types{snapshot: s} }

// Proven returns types that are good enough for a safe fix: they use no schema that may be of another version.
func Proven(s *analysis.Snapshot) *Types { return &Types{snapshot: s, exactOnly: true} }

// Of returns the type of an expression.
func (t *Types) Of(p Path) cty.Type {
	if !t.spent.allowOne() {
		return cty.DynamicPseudoType
	}
	switch x := p.Expr().(type) {
	case *hclsyntax.LiteralValueExpr:
		return x.Val.Type()
	case *hclsyntax.TemplateExpr:
		return cty.String
	case *hclsyntax.SplatExpr, *hclsyntax.TupleConsExpr:
		return SomeList
	case *hclsyntax.ForExpr:
		if x.KeyExpr == nil {
			return SomeList
		}
	case *hclsyntax.FunctionCallExpr:
		return resultOf(x)
	case *hclsyntax.ConditionalExpr:
		yes := t.Of(p.Down(x.TrueResult))
		no := t.Of(p.Down(x.FalseResult))
		if yes.Equals(no) {
			return yes
		}
		if value.IsListSetOrTuple(yes) && value.IsListSetOrTuple(no) {
			return SomeList
		}
	case *hclsyntax.RelativeTraversalExpr:
		// aws_subnet.all[count.index].id
		if index, ok := x.Source.(*hclsyntax.IndexExpr); ok && p.Down(index.Collection).Repeated() != nil {
			return t.Member(p.Down(index.Collection).Repeated(), x.Traversal)
		}
	case *hclsyntax.ScopeTraversalExpr:
		if target, rest := p.Reference(); target != nil {
			return t.Member(target, PastKey(target, rest))
		}
	}
	return cty.DynamicPseudoType
}

func resultOf(call *hclsyntax.FunctionCallExpr) cty.Type {
	if slices.Contains(listFunctions, call.Name) {
		return SomeList
	}
	if function := funcs.Lookup(call.Name, dialect.Terraform); function != nil {
		if result := function.Returns(); result.IsPrimitiveType() || result.IsListType() {
			return result
		}
	}
	return cty.DynamicPseudoType
}

// Member returns the type of what steps read from a declaration, or from one of its instances.
func (t *Types) Member(n *config.Node, steps hcl.Traversal) cty.Type {
	whole := cty.DynamicPseudoType
	switch {
	case n.Broken:
	case n.Kind == config.Variable:
		whole = n.Var.Type.WithoutOptionalAttributesDeep()
	case n.Kind == config.Local || n.Kind == config.Output:
		whole = t.Of(ValueOf(n))
	case n.Kind == config.Call:
		if output, rest := OutputOf(t.snapshot, n, steps); output != nil {
			return t.Member(output, rest)
		}
	case n.Kind == config.Resource && len(steps) > 0:
		name, _ := syntax.StepName(steps[0])
		whole = t.attribute(n, name)
		steps = steps[1:]
	}
	v, diags := steps.TraverseRel(cty.UnknownVal(whole))
	if diags.HasErrors() {
		return cty.DynamicPseudoType
	}
	return v.Type()
}

func (t *Types) attribute(resource *config.Node, name string) cty.Type {
	switch block := t.schemaFor(resource, name); {
	case block == nil:
	case block.Attribute(name) != nil:
		return block.Attribute(name).Type
	case block.Block(name) != nil:
		return block.Block(name).Type()
	}
	return cty.DynamicPseudoType
}

// schemaFor returns the schema of a resource, or nil if it can't be relied on for the attribute.
func (t *Types) schemaFor(resource *config.Node, attribute string) *schema.Block {
	provider := t.snapshot.Provider(resource.Module, resource.ProviderName)
	block := provider.Resource(resource.Mode, resource.Type)
	if block == nil {
		return nil
	}
	if attr := block.Attribute(attribute); attr != nil && attr.Type == cty.String && slices.Contains(textAttributes, attribute) {
		return block
	}
	if provider.Match == schema.NotInUse || t.exactOnly && !HasExactSchema(t.snapshot, resource) {
		return nil
	}
	return block
}
