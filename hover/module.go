package hover

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// maxTitle is the length at which a hovered expression is cut.
const maxTitle = 80

// At returns the card for the tightest expression or name around a span, which
// is empty for a cursor. It returns nil if there is nothing to say.
func At(ctx context.Context, s *analysis.Snapshot, at syntax.Span) (*Card, error) {
	h := &hovering{ctx: ctx, gatherer: gatherer{card: &Card{}, snapshot: s}}
	switch file := at.File; file.Kind {
	case syntax.Config:
		h.inModule(at)
	case syntax.Plain:
		h.inTemplate(at)
	default:
		h.inOtherFile(at)
	}
	if c := h.card; h.err != nil || c.At.File == nil || len(c.Results) == 0 && c.Docs.Text == "" && c.Docs.Signature == "" && len(c.Docs.Facts) == 0 {
		return nil, h.err
	}
	return h.card, nil
}

// Explain returns the card for an expression in a module.
func Explain(ctx context.Context, s *analysis.Snapshot, dir, text string) (*Card, []problem.Problem, error) {
	expr, fault := syntax.ParseExpression(text, "expression")
	if fault != nil {
		return nil, []problem.Problem{{Code: problem.Syntax, Severity: problem.Error, Message: fault.Message}}, nil
	}
	m := s.Module(dir)
	n := m.Adopt(config.Expression(expr, text), syntax.NewFile("", text, nil))
	h := &hovering{ctx: ctx, gatherer: gatherer{card: &Card{}, snapshot: s}, node: n, secrets: scope.Secrets(s, n)}
	if name, ok := strings.CutPrefix(text, "output."); ok && m.Output(name) != nil {
		h.node = m.Output(name)
		h.declaration()
		return h.card, nil, h.err
	}
	var problems []problem.Problem
	h.err = s.Visit(ctx, dir, func(in *analysis.Instance) bool {
		problems = in.Problems(n)
		return false
	})
	h.expression(expr, expr.Range())
	return h.card, problems, h.err
}

// hovering is one request for a card.
type hovering struct {
	gatherer
	ctx  context.Context
	node *config.Node
	// secrets are the secret places of the declaration or the chunk that is hovered.
	secrets secret.Places
	err     error
}

func (h *hovering) visit(dir string, visit func(*analysis.Instance)) {
	if h.err != nil {
		return
	}
	h.err = h.snapshot.Visit(h.ctx, dir, func(in *analysis.Instance) bool {
		if !h.more() {
			return false
		}
		visit(in)
		return true
	})
}

// title makes the name at r the subject of the card.
func (h *hovering) title(r hcl.Range) { h.quote(h.node.Span(r), nil, h.secrets.MayQuote(r)) }

// quote makes a span the subject of the card. x is the expression there, or nil for a name.
// The title is the source if that is harmless, as the secret places tell, and seems so too.
func (h *hovering) quote(at syntax.Span, x hclsyntax.Expression, harmless bool) {
	h.card.At = at
	h.card.Title = value.Clip(at.Text(), maxTitle)
	if secret.IsReference(x) || harmless && !secret.SpelledIn(h.card.Title) {
		return
	}
	h.card.Title = "…"
	if call, ok := x.(*hclsyntax.FunctionCallExpr); ok {
		h.card.Title = call.Name + "(…)"
	}
}

// inherit takes the secrecy of the part of x that ends with r, from the places around it and the names that it reads.
func (h *hovering) inherit(x hclsyntax.Expression, r hcl.Range) {
	h.secrecy = max(h.secrets.LevelAt(r), secret.OfReference(x, r))
}

func holds(r, cursor hcl.Range) bool {
	return r.Start.Byte <= cursor.Start.Byte && cursor.End.Byte <= r.End.Byte
}

func (h *hovering) inModule(at syntax.Span) {
	n := h.snapshot.Module(at.File.Dir()).NodeAt(at.File.Path, at.Start)
	if n == nil {
		return
	}
	cursor, _ := n.RangeAt(at.File.Path, at.Start)
	cursor.End.Byte += at.End - at.Start
	path := n.PathTo(cursor)
	if len(path) == 0 {
		return
	}
	h.node = n
	member := scope.Describe(h.snapshot, n, path)
	h.secrets = scope.Secrets(h.snapshot, n)
	switch last := path[len(path)-1].(type) {
	case *hclsyntax.Block:
		h.block(last, cursor, member)
	case *hclsyntax.Attribute:
		if holds(last.NameRange, cursor) {
			h.argument(last, member)
		}
	case hclsyntax.Expression:
		h.subexpression(path, cursor, member)
	}
}

func (h *hovering) block(block *hclsyntax.Block, cursor hcl.Range, member scope.Member) {
	n := h.node
	label := slices.IndexFunc(block.LabelRanges, func(r hcl.Range) bool { return holds(r, cursor) })
	switch {
	case holds(block.TypeRange, cursor) && member.CoreBlock != nil:
		h.title(block.TypeRange)
		h.card.Docs.Text = member.CoreBlock.Doc
	case block != n.Block && (holds(block.TypeRange, cursor) || label == 0):
		h.title(block.TypeRange)
		if label == 0 {
			h.title(block.LabelRanges[0])
		}
		h.card.Title, h.card.Docs = config.BlockType(block), h.blockDocs(member)
	case label == 0 && n.Kind == config.Resource:
		h.title(block.LabelRanges[0])
		h.card.Title, h.card.Docs = n.Type, h.typeDocs(n)
	case label >= 0:
		h.declaration()
	}
}

// declaration hovers a declared name.
func (h *hovering) declaration() {
	n := h.node
	h.title(n.NameRange)
	h.card.Title = n.Title()
	h.card.Docs = h.declarationDocs(n)
	h.declared(n)
}

// declared gathers what a reference to a whole declaration gives.
func (h *hovering) declared(n *config.Node) {
	h.secrecy = max(h.secrecy, secret.OfDeclaration(n.Decl))
	h.visit(n.Module.Dir, func(in *analysis.Instance) {
		r := h.add(in, "", in.Value(n))
		if r == nil {
			return
		}
		r.noteState(in, func(empty *analysis.Instance) cty.Value { return empty.Value(n) })
		switch n.Kind {
		case config.Resource, config.Call:
			if n.Repeated() {
				r.Notes = append(r.Notes, describeInstances(in.Expansion(n)))
			}
			if n.Kind == config.Resource && n.Mode != schema.Managed {
				r.Chain = in.ChainOf(n, "", r.Value)
			}
		case config.Variable:
			if r.Chain = in.ChainOf(n, "", r.Value); len(r.Chain) == 0 {
				r.source = h.supplier(in, n)
			}
		default:
			r.Chain = in.Chain(n, n.Range, r.Value)
		}
	})
}

func (h *hovering) supplier(in *analysis.Instance, variable *config.Node) string {
	at, ok := in.Supplier(variable)
	switch _, set := h.snapshot.Options().Vars[variable.Name]; {
	case ok:
		return "set at " + at.String()
	case set && in.Parent == nil:
		return "set in the settings"
	}
	return "the default"
}

// argument hovers the name of an argument.
func (h *hovering) argument(attr *hclsyntax.Attribute, member scope.Member) {
	n := h.node
	if n.Kind == config.Local {
		h.declaration()
		return
	}
	h.inherit(attr.Expr, attr.Expr.Range())
	if n.Kind == config.Variable && attr.Expr == n.Expr {
		h.constant(attr.Expr)
	} else {
		h.traced(attr.Expr, attr.Expr.Range())
	}
	h.title(attr.NameRange)
	h.card.Docs = h.memberDocs(member)
}

func (h *hovering) constant(x hclsyntax.Expression) {
	if v, fault := eval.Constant(x); fault == nil {
		h.add(nil, "", v)
	}
}

func (h *hovering) subexpression(path []hclsyntax.Node, cursor hcl.Range, member scope.Member) {
	x := path[len(path)-1].(hclsyntax.Expression)
	if len(path) > 1 {
		switch parent := path[len(path)-2].(type) {
		case *hclsyntax.TemplateExpr:
			// A piece of text stands for its whole string.
			if _, ok := x.(*hclsyntax.LiteralValueExpr); ok {
				x = parent
			}
		case *hclsyntax.ObjectConsExpr:
			if i := slices.IndexFunc(parent.Items, func(item hclsyntax.ObjectConsItem) bool { return item.KeyExpr == x }); i >= 0 {
				h.expression(parent.Items[i].ValueExpr, parent.Items[i].ValueExpr.Range())
				h.title(x.Range())
				return
			}
		case *hclsyntax.SplatExpr:
			if parent.Each == x {
				x = parent
			}
		}
	}
	if h.node.Kind == config.Variable && (member.Core == nil || member.Core.Name != "default") {
		return
	}
	h.expression(x, upTo(h.node, x, cursor))
	if call, ok := x.(*hclsyntax.FunctionCallExpr); ok && holds(call.NameRange, cursor) {
		h.card.Docs = functionDocs(call.Name)
	}
}

// upTo returns the range of an expression. A traversal ends with the step under the cursor, or else with its address.
func upTo(n *config.Node, x hclsyntax.Expression, cursor hcl.Range) hcl.Range {
	var steps hcl.Traversal
	switch x := x.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		if steps = x.Traversal; n != nil && n.RefOf(x) != nil {
			steps = steps[min(n.RefOf(x).Steps, len(steps))-1:]
		}
	case *hclsyntax.RelativeTraversalExpr:
		steps = x.Traversal
	}
	for _, step := range steps {
		if cursor.End.Byte < step.SourceRange().End.Byte || !cursor.Empty() && cursor.End.Byte == step.SourceRange().End.Byte {
			return hcl.RangeBetween(x.Range(), step.SourceRange())
		}
	}
	return x.Range()
}

// expression hovers the part of an expression that ends with r.
func (h *hovering) expression(x hclsyntax.Expression, r hcl.Range) {
	n := h.node
	h.quote(n.Span(r), x, h.secrets.MayQuote(r))
	h.inherit(x, r)
	traversal, _ := x.(*hclsyntax.ScopeTraversalExpr)
	ref := n.RefOf(traversal)
	if ref == nil || n.Module.Lookup(ref.Target) == nil {
		if n.Kind == config.Variable {
			h.constant(x)
			return
		}
		h.traced(x, r)
		return
	}
	target := n.Module.Lookup(ref.Target)
	if r.End.Byte != ref.Range().End.Byte {
		h.card.Docs = h.attributeDocs(target, traversal.Traversal[ref.Steps:], r)
		h.traced(x, r)
		return
	}
	h.card.Docs = h.declarationDocs(target)
	h.declared(target)
}

// traced gathers the values of a subexpression, in each instance of its block.
func (h *hovering) traced(x hclsyntax.Expression, r hcl.Range) {
	n := h.node
	// A reference that is hovered before its attribute needs whole objects.
	_, entire := x.(*hclsyntax.IndexExpr)
	if traversal, ok := x.(*hclsyntax.ScopeTraversalExpr); ok {
		entire = r.End.Byte != traversal.SrcRange.End.Byte
	}
	extent := analysis.AsUsed
	if entire {
		extent = analysis.WholeObjects
	}
	values := func(in *analysis.Instance, visit func(key string, v cty.Value)) {
		in.Trace(n, extent, compute.Tracer{Focus: r, Visit: func(key addrs.Key, traced hclsyntax.Expression, at hcl.Range, v cty.Value) {
			if traced == x && at.End.Byte == r.End.Byte {
				visit(key.String(), v)
			}
		}})
	}
	h.visit(n.Module.Dir, func(in *analysis.Instance) {
		var fresh []*Result
		values(in, func(key string, v cty.Value) {
			if result := h.add(in, instanceName(n, key), v); result != nil {
				fresh = append(fresh, result)
			}
		})
		for _, result := range fresh {
			result.Chain = in.Chain(n, r, result.Value)
			result.noteState(in, func(empty *analysis.Instance) (first cty.Value) {
				values(empty, func(_ string, v cty.Value) { first = value.Join(first, v, nil) })
				return first
			})
		}
	})
}

func describeInstances(x *eval.Expansion) string {
	if x.Unseen == nil {
		return value.Count(len(x.Instances), "instance")
	}
	if x.Unseen.May == value.Whole {
		return "instances known at plan"
	}
	return "instances not known"
}
