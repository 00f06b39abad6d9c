package hover

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Preview is the whole of a rendered value.
type Preview struct {
	Title    string `json:"title"`
	Language string `json:"language"`
	Text     string `json:"text"`
	// Anchor finds the same argument again after edits.
	Anchor string `json:"anchor"`
}

// Show renders a template file, or the argument of a configuration that has
// that anchor. With no anchor, it is the argument at the span. It returns nil if there is none.
func Show(ctx context.Context, s *analysis.Snapshot, at syntax.Span, anchor string) (*Preview, error) {
	h := &hovering{ctx: ctx, gatherer: gatherer{card: &Card{}, snapshot: s, oneDocument: true}}
	title := filepath.Base(at.File.Path)
	if at.File.Kind == syntax.Config {
		anchor, title = h.anchored(at, anchor)
	} else if root, problem := at.File.Template(); problem == nil {
		h.rendered(at.File, root, root.Range())
	}
	if h.err != nil || len(h.card.Results) == 0 {
		return nil, h.err
	}
	// Of several results, one with text is the one that was asked for.
	v := h.card.Results[max(0, slices.IndexFunc(h.card.Results, (*Result).isDocument))].Value
	p := &Preview{Title: title, Anchor: anchor, Language: "hcl", Text: value.Format(v, value.Full) + "\n"}
	v = sole(v)
	if text, ok := Document(v); ok || v.IsKnown() && v.Type() == cty.String && !v.IsNull() && !value.IsSecret(v) {
		p.Text, p.Language = value.Printable(text), Language(text)
	}
	return p, nil
}

func (r *Result) isDocument() bool {
	_, ok := Document(sole(r.Value))
	return ok
}

// sole returns the string in a list of one, as in values = [local.helm_values].
func sole(v cty.Value) cty.Value {
	if value.IsContainer(v) && value.ShapeOf(v) == value.Sequence && value.Bare(v).LengthInt() == 1 {
		if element := value.Elem(v); element.Type() == cty.String {
			return value.Inherit(element, v)
		}
	}
	return v
}

// anchored gathers the values of one argument. An anchor is the address of its
// declaration, then the names of the blocks and the argument inside it.
func (h *hovering) anchored(at syntax.Span, anchor string) (found, title string) {
	m := h.snapshot.Module(at.File.Dir())
	address, _, _ := strings.Cut(anchor, " ")
	if h.node = m.Lookup(address); anchor == "" {
		h.node = m.NodeAt(at.File.Path, at.Start)
	}
	n := h.node
	if n == nil {
		return "", ""
	}
	var chosen []hclsyntax.Node
	syntax.Walk(n.Syntax(), func(path []hclsyntax.Node) {
		attr, ok := path[len(path)-1].(*hclsyntax.Attribute)
		if !ok || chosen != nil {
			return
		}
		name := n.Address
		for _, outer := range path[1:] {
			if block, ok := outer.(*hclsyntax.Block); ok {
				name += " " + block.Type
			}
		}
		if name += " " + attr.Name; name == anchor || anchor == "" && n.Span(attr.SrcRange).Overlaps(at) {
			chosen, found = append(chosen, path...), name
		}
	})
	if chosen == nil {
		return "", ""
	}
	attr := chosen[len(chosen)-1].(*hclsyntax.Attribute)
	h.secrets = scope.Secrets(h.snapshot, n)
	h.inherit(attr.Expr, attr.Expr.Range())
	h.traced(attr.Expr, attr.Expr.Range())
	if title = n.Title(); n.Block != nil && attr.Expr != n.Expr {
		title += "." + attr.Name
	}
	return found, title
}
