package hover

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
)

// HintKind tells apart the hints that can be switched off.
type HintKind uint8

// The kinds of hint.
const (
	ValueHint HintKind = iota
	ApplyHint
	InstancesHint
)

// Hint is a short text after an expression.
type Hint struct {
	Offset int
	Kind   HintKind
	Text   string
}

// hintInstances is the number of module instances that hints compare. With more, any value may be mixed, so there are none.
const hintInstances = 64

// hinted is an expression, with what its instances give.
type hinted struct {
	// node and attr are nil in a Terragrunt file.
	node *config.Node
	attr *hclsyntax.Attribute
	expr hclsyntax.Expression
	// at is the place of the expression, and end that of its argument.
	at   syntax.Span
	end  int
	kind HintKind
	// secrecy is that of the place and of the names that the expression reads.
	secrecy secret.Level
	// text is what all instances so far have given. silent says that two differ, or that one has nothing to tell.
	text   string
	silent bool
}

// Hints returns the inlay hints of the declarations that touch a span, in the environment that is shown.
// An expression has one only if all its instances give the same, and that is worth reading.
func Hints(ctx context.Context, s *analysis.Snapshot, in syntax.Span) ([]Hint, error) {
	var all []*hinted
	var err error
	switch {
	case in.File.Kind == syntax.Config:
		all, err = moduleHints(ctx, s, in)
	case s.IsTerragrunt(in.File):
		all, err = unitHints(ctx, s, in)
	}
	var hints []Hint
	for _, h := range all {
		if h.silent || h.text == "" {
			continue
		}
		hint := Hint{Offset: h.offset(), Kind: h.kind, Text: h.text}
		if h.text == afterApply {
			hint.Kind = ApplyHint
		}
		hints = append(hints, hint)
	}
	return hints, err
}

func moduleHints(ctx context.Context, s *analysis.Snapshot, in syntax.Span) ([]*hinted, error) {
	file := in.File
	if _, hasInstance, err := s.Displayed(ctx, file.Dir()); !hasInstance {
		return nil, err
	}
	var all []*hinted
	for _, n := range s.ModuleFor(file).Nodes {
		if n.File.Path == file.Path && !n.Broken && n.Span(n.Range).Overlaps(in) {
			all = append(all, hintedIn(s, n, in)...)
		}
	}
	visited := 0
	err := s.VisitShown(ctx, file.Dir(), func(instance *analysis.Instance) bool {
		visited++
		if visited > hintInstances {
			all = nil
		}
		for _, h := range all {
			h.evaluate(instance)
		}
		all = slices.DeleteFunc(all, func(h *hinted) bool { return h.silent })
		return len(all) > 0
	})
	return all, err
}

// hintedIn returns the arguments of a declaration that touch a span, and are worth a hint.
func hintedIn(s *analysis.Snapshot, n *config.Node, in syntax.Span) []*hinted {
	var attrs []*hclsyntax.Attribute
	switch n.Kind {
	case config.Local, config.Argument:
		attrs = append(attrs, n.Attribute)
	case config.Output, config.Resource, config.Call:
		attrs = syntax.Attributes(n.Block.Body)
	}
	var found []*hinted
	for _, attr := range attrs {
		if !n.Span(attr.SrcRange).Overlaps(in) || !isComputed(n, attr.Expr) || linksResources(n, attr.Expr) {
			continue
		}
		if kind, ok := hintKindOf(n, attr); ok {
			secrecy := whole(attr.Expr).secrecy(scope.Secrets(s, n))
			found = append(found, &hinted{node: n, attr: attr, expr: attr.Expr, at: n.Span(attr.Expr.Range()), end: n.Span(attr.SrcRange).End, kind: kind, secrecy: secrecy})
		}
	}
	return found
}

// hintKindOf returns the kind of hint that an argument of a declaration gets, if any.
func hintKindOf(n *config.Node, attr *hclsyntax.Attribute) (HintKind, bool) {
	if attr.Expr == n.Count || attr.Expr == n.ForEach {
		return InstancesHint, true
	}
	isMetaArgument := n.Core().Argument(attr.Name) != nil && attr.Expr != n.Expr
	// The other arguments of a module call are declarations of their own.
	return ValueHint, !isMetaArgument && n.Kind != config.Call
}

// isComputed reports whether an expression's value is more than its text.
func isComputed(n *config.Node, x hclsyntax.Expression) bool {
	switch x := x.(type) {
	case *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr, *hclsyntax.TemplateExpr:
		r := x.Range()
		refers := slices.ContainsFunc(n.Refs, func(ref config.Ref) bool { return r.Overlaps(ref.Expr.SrcRange) })
		return refers || len(n.Functions) > 0 && strings.Contains(n.Text(r), "(")
	case *hclsyntax.UnaryOpExpr:
		return isComputed(n, x.Val)
	}
	_, literal := syntax.Literal(x)
	return !literal
}

// linksResources reports whether an expression only names another resource, as in vpc_id = aws_vpc.main.id.
// Everyone knows when that is known. In a local, an output or a module's input it gets its hint, since it may go on to a count.
func linksResources(n *config.Node, x hclsyntax.Expression) bool {
	steps := traversalOf(x)
	if n.Kind != config.Resource || len(steps) == 0 {
		return false
	}
	last, _ := steps[len(steps)-1].(hcl.TraverseAttr)
	startsAtResource := func(ref config.Ref) bool {
		target := n.TargetOf(ref)
		return ref.Expr.SrcRange.Start == x.Range().Start && target != nil && target.Kind == config.Resource
	}
	return (last.Name == "id" || last.Name == "arn") && slices.ContainsFunc(n.Refs, startsAtResource)
}

// offset is the end of the expression. Nothing may follow a heredoc's last line, so its hint goes on the first.
func (h *hinted) offset() int {
	at := h.at
	if strings.HasPrefix(at.Text(), "<<") {
		return at.File.Line(at.File.Position(at.Start, syntax.Bytes).Line).End
	}
	return h.end
}

// note takes the text of one instance, which is empty if that has nothing to tell.
func (h *hinted) note(text string) {
	if text == "" || h.text != "" && h.text != text {
		h.silent = true
	}
	h.text = text
}

// evaluate notes what one instance of the module gives.
func (h *hinted) evaluate(in *analysis.Instance) {
	switch n := h.node; {
	case h.kind == InstancesHint:
		h.note(h.instancesText(in.Expansion(n)))
	case h.passesDefault(in):
		h.note("")
	case n.Kind == config.Argument:
		for _, v := range in.Passed(n) {
			h.noteValue(v)
		}
	case n.Kind != config.Resource:
		h.noteValue(in.Value(n))
	case in.Resource(n) != nil:
		for _, o := range in.Resource(n).Objects {
			if v, ok := o.Config.Arguments[h.attr.Name]; ok {
				h.noteValue(v)
			}
		}
	}
}

// passesDefault reports whether the expression only hands on a variable that the module's caller leaves alone.
// A library module has hundreds of lines such as enable_ipv6 = var.enable_ipv6, and the set ones should stand out.
func (h *hinted) passesDefault(in *analysis.Instance) bool {
	if in.Parent == nil {
		return false
	}
	for _, ref := range h.node.Refs {
		if target := h.node.TargetOf(ref); ref.Expr == h.expr && target != nil && target.Kind == config.Variable {
			_, isSet := in.Supplier(target)
			return !isSet
		}
	}
	return false
}
