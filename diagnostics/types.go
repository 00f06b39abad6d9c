package diagnostics

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// someList stands for any list, set or tuple.
var someList = cty.List(cty.DynamicPseudoType)

// listFunctions give a sequence whose type follows from their arguments.
var listFunctions = []string{"coalescelist", "concat", "distinct", "flatten", "keys", "reverse", "slice", "tolist", "toset", "values"}

// textAttributes are strings in every version of a provider, if they are in one.
var textAttributes = []string{"id", "arn"}

// form reads what holds for all inputs from the text of expressions, without evaluating them.
type form struct {
	s *analysis.Snapshot
	// trusts, if set, narrows the resources whose schema is used.
	trusts func(resource *config.Node) bool
	// spent counts the expressions that were looked at.
	spent int
}

// exact returns a form for proofs, which uses no schema that may be of another version.
func (x *fixer) exact() *form { return &form{s: x.s, trusts: x.hasExactSchema} }

// maxFormSteps ends cycles, and locals that double at each level.
const maxFormSteps = 256

func (f *form) exhausted() bool {
	f.spent++
	return f.spent > maxFormSteps
}

// typeOf returns the type of an expression for all inputs. What it can't tell is dynamic.
func typeOf(s *analysis.Snapshot, p site) cty.Type { return (&form{s: s}).typeOf(p) }

func (f *form) typeOf(p site) cty.Type {
	if f.exhausted() {
		return cty.DynamicPseudoType
	}
	switch x := p.expr().(type) {
	case *hclsyntax.LiteralValueExpr:
		return x.Val.Type()
	case *hclsyntax.TemplateExpr:
		return cty.String
	case *hclsyntax.SplatExpr, *hclsyntax.TupleConsExpr:
		return someList
	case *hclsyntax.ForExpr:
		if x.KeyExpr == nil {
			return someList
		}
	case *hclsyntax.FunctionCallExpr:
		if slices.Contains(listFunctions, x.Name) {
			return someList
		}
		if function := funcs.Lookup(x.Name, dialect.Terraform); function != nil {
			if t := function.Returns(); t.IsPrimitiveType() || t.IsListType() {
				return t
			}
		}
	case *hclsyntax.ConditionalExpr:
		if yes, no := f.typeOf(p.down(x.TrueResult)), f.typeOf(p.down(x.FalseResult)); yes.Equals(no) {
			return yes
		} else if value.IsListSetOrTuple(yes) && value.IsListSetOrTuple(no) {
			return someList
		}
	case *hclsyntax.RelativeTraversalExpr:
		if index, ok := x.Source.(*hclsyntax.IndexExpr); ok && p.down(index.Collection).repeated() != nil {
			return f.memberType(p.down(index.Collection).repeated(), x.Traversal)
		}
	case *hclsyntax.ScopeTraversalExpr:
		if target, rest := p.reference(); target != nil {
			return f.memberType(target, instanceSteps(target, rest))
		}
	}
	return cty.DynamicPseudoType
}

// memberType returns the type of what some steps read from a declaration, or from one of its instances.
func (f *form) memberType(n *config.Node, steps hcl.Traversal) cty.Type {
	t := cty.DynamicPseudoType
	switch {
	case n.Broken:
	case n.Kind == config.Variable:
		t = n.Var.Type.WithoutOptionalAttributesDeep()
	case n.Kind == config.Local || n.Kind == config.Output:
		t = f.typeOf(valueOf(n))
	case n.Kind == config.Call:
		if output, rest := outputOf(f.s, n, steps); output != nil {
			return f.memberType(output, rest)
		}
	case n.Kind == config.Resource && len(steps) > 0:
		name, _ := syntax.StepName(steps[0])
		t, steps = f.attributeType(n, name), steps[1:]
	}
	v, diags := steps.TraverseRel(cty.UnknownVal(t))
	if diags.HasErrors() {
		return cty.DynamicPseudoType
	}
	return v.Type()
}

// schemaFor returns the schema of a resource, or nil if it can't be relied on for that attribute.
func (f *form) schemaFor(resource *config.Node, attribute string) *schema.Block {
	provider := f.s.Provider(resource.Module, resource.ProviderName)
	block := provider.Resource(resource.Mode, resource.Type)
	if block == nil {
		return nil
	}
	if attr := block.Attribute(attribute); attr != nil && attr.Type == cty.String && slices.Contains(textAttributes, attribute) {
		return block
	}
	if provider.Match == schema.NotInUse || f.trusts != nil && !f.trusts(resource) {
		return nil
	}
	return block
}

func (f *form) attributeType(resource *config.Node, name string) cty.Type {
	switch block := f.schemaFor(resource, name); {
	case block == nil:
	case block.Attribute(name) != nil:
		return block.Attribute(name).Type
	case block.Block(name) != nil:
		return block.Block(name).Type()
	}
	return cty.DynamicPseudoType
}

// constant returns the value of an expression that is made of literals and of locals that hold them.
func constant(p site) (cty.Value, bool) { return (&form{}).constant(p) }

func (f *form) constant(p site) (cty.Value, bool) {
	p = definition(nil, p)
	if v, ok := syntax.Literal(p.expr()); ok || f.exhausted() {
		return v, ok
	}
	ok := true
	part := func(x hclsyntax.Expression) cty.Value {
		v, known := f.constant(p.down(x))
		ok = ok && known
		return v
	}
	switch x := p.expr().(type) {
	case *hclsyntax.TupleConsExpr:
		elements := make([]cty.Value, len(x.Exprs))
		for i, element := range x.Exprs {
			elements[i] = part(element)
		}
		if ok {
			return cty.TupleVal(elements), true
		}
	case *hclsyntax.ObjectConsExpr:
		fields := map[string]cty.Value{}
		for _, item := range x.Items {
			name, named := syntax.KeyName(item.KeyExpr)
			fields[name] = part(item.ValueExpr)
			ok = ok && named
		}
		if ok {
			return cty.ObjectVal(fields), true
		}
	case *hclsyntax.FunctionCallExpr:
		want, converts := map[string]cty.Type{"tolist": someList, "tomap": cty.Map(cty.DynamicPseudoType)}[x.Name]
		if converts && len(x.Args) == 1 && !x.ExpandFinal {
			if v := part(x.Args[0]); ok {
				v, err := convert.Convert(v, want)
				return v, err == nil
			}
		}
	}
	return cty.NilVal, false
}

// atMostOne reports whether a count is 0 or 1 for all inputs.
func (f *form) atMostOne(count site) bool {
	count = definition(nil, count)
	if x, ok := count.expr().(*hclsyntax.ConditionalExpr); ok {
		return !f.exhausted() && f.atMostOne(count.down(x.TrueResult)) && f.atMostOne(count.down(x.FalseResult))
	}
	v, ok := syntax.Literal(count.expr())
	if !ok {
		return false
	}
	v, err := convert.Convert(v, cty.Number)
	return err == nil && (isNumber(v, 0) || isNumber(v, 1))
}

// countOf returns the count of a declaration that has one.
func countOf(n *config.Node) site { return site{n, []hclsyntax.Node{n.Syntax(), n.Count}} }
