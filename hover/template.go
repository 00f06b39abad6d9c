package hover

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
)

// inTemplate hovers a file that templatefile reads, with the variables of each call.
func (r *request) inTemplate(at syntax.Span) {
	root, fault := at.File.Template()
	if fault != nil {
		return
	}
	path := syntax.PathTo(root, at.Start, at.End)
	if len(path) == 0 {
		return
	}
	x := path[len(path)-1].(hclsyntax.Expression)
	_, isText := x.(*hclsyntax.LiteralValueExpr)
	// The whole file is worth a hover only if it stands for one variable: ${name}
	isWholeFile := len(path) == 1 && len(x.Variables()) != 1
	if isText || isWholeFile {
		return
	}
	hovered := hcl.Range{Start: hcl.Pos{Byte: at.Start}, End: hcl.Pos{Byte: at.End}}
	f := focusOn(x, hovered, 0)
	subject := at.File.Span(f.at.Start.Byte, f.at.End.Byte)
	rendersSecret := func(n *config.Node) bool { return r.renderingSecrecy(n) != secret.Open }
	if slices.ContainsFunc(r.snapshot.Renderers(at.File.Path), rendersSecret) {
		r.withhold(subject, x)
	} else {
		r.quote(subject, x)
	}
	r.documentCall(x, hovered)
	r.gatherRenderings(at.File, f)
}

// gatherRenderings adds the values of a part of a template file, wherever that is rendered.
func (r *request) gatherRenderings(template *syntax.File, f focus) {
	for _, n := range r.snapshot.Renderers(template.Path) {
		r.gather(renderingQuestion(n, f, r.renderingSecrecy(n)))
	}
}

// renderingSecrecy returns the level that a template inherits from the calls of templatefile in a declaration:
//
//	password = templatefile("password.tftpl", {})
func (r *request) renderingSecrecy(n *config.Node) secret.Level {
	places := scope.Secrets(r.snapshot, n)
	level := secret.Open
	syntax.Walk(n.Syntax(), func(path []hclsyntax.Node) {
		if call, ok := path[len(path)-1].(*hclsyntax.FunctionCallExpr); ok && scope.FunctionName(call) == "templatefile" {
			level = max(level, places.LevelAt(call.Range()))
		}
	})
	return level
}
