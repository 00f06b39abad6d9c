package hover

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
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

// hintInstances is the number of module instances whose values a hint joins.
const hintInstances = 8

var hintStyle = value.Style{Width: 40, Lines: 1, Size: 40}

// hinted is an expression, with the different things that its instances give.
type hinted struct {
	// node and attr are nil in a Terragrunt file.
	node *config.Node
	attr *hclsyntax.Attribute
	// at is the place of the expression, and end that of its argument.
	at   syntax.Span
	end  int
	kind HintKind
	// secrecy is that of the place and of the names that the expression reads.
	secrecy secret.Level
	texts   []string
}

// Hints returns the inlay hints of the declarations that touch a span.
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
		if text := h.text(); text != "" {
			hints = append(hints, Hint{Offset: h.offset(), Kind: h.shownKind(), Text: text})
		}
	}
	return hints, err
}

func moduleHints(ctx context.Context, s *analysis.Snapshot, in syntax.Span) ([]*hinted, error) {
	file := in.File
	var all []*hinted
	for _, n := range s.ModuleFor(file).Nodes {
		if n.File.Path == file.Path && !n.Broken && n.Span(n.Range).Overlaps(in) {
			all = append(all, hintedIn(s, n, in)...)
		}
	}
	left := hintInstances
	err := s.Visit(ctx, file.Dir(), func(instance *analysis.Instance) bool {
		for _, h := range all {
			h.evaluate(instance)
		}
		left--
		return left > 0 && len(all) > 0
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
		if !n.Span(attr.SrcRange).Overlaps(in) || !isComputed(n, attr.Expr) {
			continue
		}
		if kind, ok := hintKindOf(n, attr); ok {
			secrecy := whole(attr.Expr).secrecy(scope.Secrets(s, n))
			found = append(found, &hinted{node: n, attr: attr, at: n.Span(attr.Expr.Range()), end: n.Span(attr.SrcRange).End, kind: kind, secrecy: secrecy})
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

// offset is the end of the expression. Nothing may follow a heredoc's last line, so its hint goes on the first.
func (h *hinted) offset() int {
	at := h.at
	if strings.HasPrefix(at.Text(), "<<") {
		return at.File.Line(at.File.Position(at.Start, syntax.Bytes).Line).End
	}
	return h.end
}

// maxTexts is the number of different results from which a hint only says that they vary.
const maxTexts = 3

func (h *hinted) note(text string) {
	if len(h.texts) < maxTexts && !slices.Contains(h.texts, text) {
		h.texts = append(h.texts, text)
	}
}

// evaluate notes what one instance of the module gives.
func (h *hinted) evaluate(in *analysis.Instance) {
	switch n := h.node; {
	case len(h.texts) == maxTexts:
	case h.kind == InstancesHint:
		h.note(instancesText(in.Expansion(n)))
	case n.Kind == config.Argument:
		for _, v := range in.Passed(n) {
			h.note(h.valueText(v))
		}
	case n.Kind != config.Resource:
		h.note(h.valueText(in.Value(n)))
	case in.Resource(n) != nil:
		for _, o := range in.Resource(n).Objects {
			if v, ok := o.Config.Arguments[h.attr.Name]; ok && len(h.texts) < maxTexts {
				h.note(h.valueText(v))
			}
		}
	}
}

const (
	arrow            = "→ "
	afterApply       = "after apply"
	partlyAfterApply = "partly after apply"
)

func (h *hinted) valueText(v cty.Value) string {
	v = h.secrecy.Hide(v)
	switch state := value.StateOf(v); {
	case state == value.Apply:
		return afterApply
	case state == value.Partial:
		return partlyAfterApply
	case state == value.Plan:
		return "at plan"
	case state == value.Known && !value.IsSecret(v):
		return arrow + value.Format(v, hintStyle)
	}
	return ""
}

func instancesText(x *eval.Expansion) string {
	if x.Unseen != nil && x.Unseen.May != value.Whole {
		return ""
	}
	text := describeInstances(x)
	if x.Repetition != eval.Keyed || x.Unseen != nil || len(x.Instances) == 0 {
		return text
	}
	keys := make([]string, min(len(x.Instances), hintStyle.Size))
	for i := range keys {
		keys[i] = x.Instances[i].Key.AsString()
	}
	return text + ": " + value.Clip(strings.Join(keys, ", "), hintStyle.Size)
}

// isLate reports whether any instance has something that is known only after apply.
func (h *hinted) isLate() bool {
	return slices.Contains(h.texts, afterApply) || slices.Contains(h.texts, partlyAfterApply)
}

func (h *hinted) shownKind() HintKind {
	if h.isLate() {
		return ApplyHint
	}
	return h.kind
}

// text joins the results. An unknown in any instance matters most, so it is what a mixed hint says.
func (h *hinted) text() string {
	switch {
	case len(h.texts) == 1:
		return h.texts[0]
	case h.isLate():
		return "may be " + afterApply
	case len(h.texts) == 0 || slices.Contains(h.texts, ""):
		return ""
	case len(h.texts) < maxTexts && len(h.texts[0])+len(h.texts[1]) <= hintStyle.Size:
		return h.texts[0] + " or " + strings.TrimPrefix(h.texts[1], arrow)
	case h.kind == InstancesHint:
		return "instances vary"
	}
	return h.texts[0] + " and others"
}
