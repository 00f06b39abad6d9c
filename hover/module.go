package hover

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
)

// inModule hovers a configuration file.
func (r *request) inModule(at syntax.Span) {
	n := r.snapshot.ModuleFor(at.File).NodeAt(at.File.Path, at.Start)
	if n == nil {
		return
	}
	hovered, _ := n.RangeAt(at.File.Path, at.Start)
	hovered.End.Byte += at.End - at.Start
	path := n.PathTo(hovered)
	if len(path) == 0 {
		return
	}
	member := scope.Describe(r.snapshot, n, path)
	switch last := path[len(path)-1].(type) {
	case *hclsyntax.Block:
		r.in(n).header(last, hovered, member)
	case *hclsyntax.Attribute:
		if holds(last.NameRange, hovered) {
			r.in(n).argumentName(last, member)
		}
	case hclsyntax.Expression:
		r.in(n).subexpression(path, hovered, member)
	}
}

// inDeclaration is a request, with the declaration that is hovered.
type inDeclaration struct {
	*request
	node    *config.Node
	secrets secret.Places
}

func (r *request) in(n *config.Node) inDeclaration {
	return inDeclaration{r, n, scope.Secrets(r.snapshot, n)}
}

// subject makes a range the subject of the card. x is the expression there, or nil for a name.
func (d inDeclaration) subject(at hcl.Range, x hclsyntax.Expression) {
	if d.secrets.MayQuote(at) {
		d.quote(d.node.Span(at), x)
	} else {
		d.withhold(d.node.Span(at), x)
	}
}

// name makes a range the subject of the card, with a title that is not its source.
func (d inDeclaration) name(at hcl.Range, title string, docs Docs) {
	d.card.At = d.node.Span(at)
	d.card.Title = title
	d.card.Docs = docs
}

// header hovers the type or a label of a block.
func (d inDeclaration) header(block *hclsyntax.Block, hovered hcl.Range, member scope.Member) {
	n := d.node
	onType := holds(block.TypeRange, hovered)
	label := slices.IndexFunc(block.LabelRanges, func(at hcl.Range) bool { return holds(at, hovered) })
	isNested := block != n.Block
	switch {
	case onType && member.CoreBlock != nil:
		d.subject(block.TypeRange, nil)
		d.card.Docs.Text = member.CoreBlock.Doc
	case isNested && label == 0:
		d.name(block.LabelRanges[0], config.BlockType(block), blockDocs(d.snapshot, n, member))
	case isNested && onType:
		d.name(block.TypeRange, config.BlockType(block), blockDocs(d.snapshot, n, member))
	case label == 0 && n.Kind == config.Resource:
		d.name(block.LabelRanges[0], n.Type, resourceTypeDocs(d.snapshot, n))
	case label >= 0:
		d.declaredName()
	}
}

// declaredName hovers the name of the declaration.
func (d inDeclaration) declaredName() {
	n := d.node
	d.name(n.NameRange, n.Title(), declarationDocs(d.snapshot, n))
	if d.gatherPolicy(n) {
		d.card.Title += ".json"
		return
	}
	d.gather(declarationQuestion(d.snapshot, n, secret.Open))
}

// argumentName hovers the name of an argument, which stands for its value.
func (d inDeclaration) argumentName(attr *hclsyntax.Attribute, member scope.Member) {
	n := d.node
	if n.Kind == config.Local {
		d.declaredName()
		return
	}
	d.subject(attr.NameRange, nil)
	d.card.Docs = memberDocs(d.snapshot, n, member)
	if n.Kind == config.Variable && attr.Expr == n.Expr {
		d.constant(whole(attr.Expr))
	} else {
		d.gather(expressionQuestion(n, whole(attr.Expr), d.secrets))
	}
}

// constant gives the card the value of a part of a variable's default, which no instance evaluates.
func (d inDeclaration) constant(f focus) {
	if v, fault := eval.Constant(f.expr); fault == nil {
		d.card.add(answerOf(Holder{}, v), f.secrecy(d.secrets))
	}
}

// subexpression hovers the expression that a path ends with.
func (d inDeclaration) subexpression(path []hclsyntax.Node, hovered hcl.Range, member scope.Member) {
	x := path[len(path)-1].(hclsyntax.Expression)
	var parent hclsyntax.Node
	if len(path) > 1 {
		parent = path[len(path)-2]
	}
	if entry := valueOfKey(parent, x); entry != nil {
		d.expression(whole(entry))
		d.subject(x.Range(), nil)
		return
	}
	inDefault := member.Core != nil && member.Core.Name == "default"
	if d.node.Kind == config.Variable && !inDefault {
		return
	}
	x = widen(parent, x)
	_, addressSteps := scope.Referent(d.node, x)
	d.expression(focusOn(x, hovered, addressSteps))
	d.documentCall(x, hovered)
}

// valueOfKey returns the value that x is the key of in parent, or nil.
func valueOfKey(parent hclsyntax.Node, x hclsyntax.Expression) hclsyntax.Expression {
	object, ok := parent.(*hclsyntax.ObjectConsExpr)
	if !ok {
		return nil
	}
	for _, item := range object.Items {
		if item.KeyExpr == x {
			return item.ValueExpr
		}
	}
	return nil
}

// widen returns the parent of an expression that means little alone, and else the expression.
// A piece of text stands for its whole string, and .id for all of x[*].id.
func widen(parent hclsyntax.Node, x hclsyntax.Expression) hclsyntax.Expression {
	switch parent := parent.(type) {
	case *hclsyntax.TemplateExpr:
		if _, isText := x.(*hclsyntax.LiteralValueExpr); isText {
			return parent
		}
	case *hclsyntax.SplatExpr:
		if parent.Each == x {
			return parent
		}
	}
	return x
}

// expression hovers a part of the declaration's value.
func (d inDeclaration) expression(f focus) {
	d.subject(f.at, f.expr)
	target, addressSteps := scope.Referent(d.node, f.expr)
	switch steps := f.steps(); {
	case target == nil && d.node.Kind == config.Variable:
		d.constant(f)
	case target == nil:
		d.gather(expressionQuestion(d.node, f, d.secrets))
	case len(steps) > addressSteps:
		d.card.Docs = memberDocs(d.snapshot, target, scope.DescribeRead(d.snapshot, target, steps[addressSteps:]))
		d.gather(expressionQuestion(d.node, f, d.secrets))
	default:
		d.card.Docs = declarationDocs(d.snapshot, target)
		if f.secrecy(d.secrets) == secret.Open && d.gatherPolicy(target) {
			d.card.Title += ".json"
			return
		}
		d.gather(declarationQuestion(d.snapshot, target, f.secrecy(d.secrets)))
	}
}
