package hover

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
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
	r := newRequest(ctx, s)
	r.untilDocument = true
	p := &Preview{Title: filepath.Base(at.File.Path), Anchor: anchor}
	if at.File.Kind == syntax.Config {
		r.gatherArgument(at, p)
	} else if root, fault := at.File.Template(); fault == nil {
		r.gatherRenderings(at.File, whole(root))
	}
	if r.err != nil || len(r.card.Results) == 0 {
		return nil, r.err
	}
	// Of several results, one with text is the one that was asked for.
	chosen := max(0, slices.IndexFunc(r.card.Results, (*Result).isDocument))
	p.Text, p.Language = previewOf(r.card.Results[chosen].Value)
	return p, nil
}

// previewOf returns a string as the text that it is, and any other value as HCL.
func previewOf(v cty.Value) (text, language string) {
	text, isDocument := documentOf(sole(v))
	if isDocument || isPlainString(sole(v)) {
		return value.Printable(text), languageOf(text)
	}
	return value.Format(v, value.Full) + "\n", "hcl"
}

func (r *Result) isDocument() bool {
	_, ok := documentOf(sole(r.Value))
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

// gatherArgument adds the values of the argument that has the preview's anchor, or
// with none, of that at a span. It gives the preview its title and anchor.
func (r *request) gatherArgument(at syntax.Span, p *Preview) {
	m := r.snapshot.ModuleFor(at.File)
	address, _, _ := strings.Cut(p.Anchor, " ")
	n := m.Lookup(address)
	if p.Anchor == "" {
		n = m.NodeAt(at.File.Path, at.Start)
	}
	if n == nil {
		return
	}
	var chosen *hclsyntax.Attribute
	syntax.Walk(n.Syntax(), func(path []hclsyntax.Node) {
		attr, ok := path[len(path)-1].(*hclsyntax.Attribute)
		if !ok || chosen != nil {
			return
		}
		anchor := anchorOf(n, path)
		if anchor == p.Anchor || p.Anchor == "" && n.Span(attr.SrcRange).Overlaps(at) {
			chosen = attr
			p.Anchor = anchor
		}
	})
	if chosen == nil {
		return
	}
	p.Title = n.Title()
	if n.Block != nil && chosen.Expr != n.Expr {
		p.Title += "." + chosen.Name
	}
	r.gather(expressionQuestion(n, whole(chosen.Expr), scope.Secrets(r.snapshot, n)))
}

// anchorOf returns the anchor of the argument that a path from the top of a declaration ends at.
// It is the declaration's address, then the names on the path: "helm_release.app set value".
func anchorOf(n *config.Node, path []hclsyntax.Node) string {
	anchor := n.Address
	for _, node := range path {
		switch node := node.(type) {
		case *hclsyntax.Block:
			if node != n.Block {
				anchor += " " + node.Type
			}
		case *hclsyntax.Attribute:
			anchor += " " + node.Name
		}
	}
	return anchor
}
