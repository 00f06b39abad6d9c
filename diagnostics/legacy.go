package diagnostics

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// wrapped reports an argument that is only "${x}". As in terraform fmt, those further inside are left alone.
func (l *linter) wrapped(p site) {
	d := l.add(p, problem.LegacySyntax, problem.Hint, `Since Terraform 0.12 an expression needs no "${…}" around it.`, func(*fixer) []Fix {
		return []Fix{{`Remove the "${…}"`, true, hoist(p, p.down(p.node().(*hclsyntax.TemplateWrapExpr).Wrapped))}}
	})
	d.ground = ownText
}

// referenceArguments are the arguments of the language whose references and keywords were once in quotes.
var referenceArguments = []string{"depends_on", "ignore_changes", "provider", "providers", "when", "on_failure"}

func (l *linter) quotedReferences(p site) {
	attr := p.node().(*hclsyntax.Attribute)
	items := []hclsyntax.Expression{attr.Expr}
	switch x := attr.Expr.(type) {
	case *hclsyntax.TupleConsExpr:
		items = x.Exprs
	case *hclsyntax.ObjectConsExpr:
		items = nil
		for _, item := range x.Items {
			items = append(items, item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr).Wrapped, item.ValueExpr)
		}
	}
	for _, item := range items {
		text, quoted := syntax.String(item)
		if !quoted || scope.Describe(l.s, p.n, p.path).Core == nil {
			continue
		}
		at := p.down(item)
		if text == "*" && attr.Name == "ignore_changes" && len(items) == 1 {
			at, text = p.down(attr.Expr), "all"
		} else if config.StaticTraversal(item) == nil || at.text() != `"`+text+`"` || strings.ContainsAny(text, "#/") {
			continue
		}
		d := l.add(at, problem.LegacySyntax, problem.Hint, "Quotes are deprecated here since Terraform 0.12. Write "+text+".", func(*fixer) []Fix {
			return []Fix{{"Write " + text, true, []edit.Edit{edit.Replace(at.span(), text)}}}
		})
		d.ground = ownText
	}
}

// quotedType answers type = "list".
func (l *linter) quotedType(d *Diagnostic, p site) bool {
	if p.n.Kind != config.Variable {
		return false
	}
	x := syntax.Argument(p.n.Block.Body, "type")
	text, quoted := syntax.String(x)
	if !quoted || !samePlace(p.n.Span(x.Range()), d.At) {
		return false
	}
	at := d.At
	write := func(text string) Fix { return Fix{"Write " + text, true, []edit.Edit{edit.Replace(at, text)}} }
	d.ground = ownText
	d.fixes = func(*fixer) []Fix {
		if text == "list" || text == "map" {
			// A default of strings says nothing of what callers and variable files pass.
			return []Fix{write(text + "(any)"), write(text + "(string)").unless("which refuses lists and maps as elements")}
		}
		if isTypeConstraint(text) {
			return []Fix{write(text)}
		}
		return nil
	}
	return true
}

// isTypeConstraint reports whether a text is a type constraint on one line, and nothing else.
func isTypeConstraint(text string) bool {
	x, fault := syntax.ParseExpression(text, "")
	if fault != nil || strings.TrimSpace(text) != text || strings.ContainsAny(text, "\n#/") {
		return false
	}
	_, diags := typeexpr.TypeConstraint(x)
	return !diags.HasErrors()
}

// countAttribute answers x.count.
func (l *linter) countAttribute(d *Diagnostic, p site) bool {
	target, rest := p.reference()
	if target == nil || len(rest) != 1 {
		return false
	}
	text := "length(" + target.Address + ")"
	switch {
	case !target.Repeated():
		text = "1"
		d.reword(d.Code, d.At, "A resource has no attribute count since Terraform 0.12. "+target.Address+" has one instance, so write 1.")
	case target == p.n && target.Count != nil:
		// A block can't refer to itself.
		text = countOf(target).operand()
	}
	fix := Fix{"Write the number of instances", true, []edit.Edit{edit.Replace(p.span(), text)}}
	switch {
	case target.Enabled != nil:
		fix = fix.unless("which is wrong while the resource is not enabled")
	case p.followed() || target == p.n && strings.Contains(text, target.Address):
		fix = fix.unless("which still fails here")
	}
	d.fixes = func(*fixer) []Fix { return []Fix{fix} }
	return true
}

// blockForMap answers tags { … }, where tags is an argument.
func (l *linter) blockForMap(d *Diagnostic, p site) bool {
	block, ok := p.node().(*hclsyntax.Block)
	if !ok || !samePlace(p.n.Span(block.TypeRange), d.At) {
		return false
	}
	if d.Code != problem.LegacySyntax && !l.takesOnlyArgument(p.up(), block.Type) {
		return false
	}
	d.fixes = func(x *fixer) []Fix {
		edits, ok := equalsSigns(p.n, block)
		fix := Fix{"Write " + block.Type + " = { … }", true, edits}
		if parent, nested := p.up().node().(*hclsyntax.Block); nested && parent != block {
			ok = ok && isAlone(parent.Body, block)
			if !x.takesMap(p.up(), block) {
				fix = fix.unless("which is wrong if a list is expected")
			}
		} else {
			ok = ok && isNewLocal(p.n)
		}
		if !ok {
			return nil
		}
		return []Fix{fix}
	}
	return true
}

// takesOnlyArgument reports whether the provider's schema for the block at p has an argument of that name that no block can stand for.
func (l *linter) takesOnlyArgument(p site, name string) bool {
	body := scope.Describe(l.s, p.n, p.path).Block
	return body != nil && body.Attribute(name) != nil && body.BlockBody(name) == nil
}

// takesMap reports whether a block inside the one at p can only mean a map. In
// Terraform 0.11, a block was also the way to write one element of a list.
func (x *fixer) takesMap(p site, block *hclsyntax.Block) bool {
	want := x.argumentType(p, block.Type)
	if want.IsPrimitiveType() || value.IsListSetOrTuple(want) {
		return false
	}
	if p.n.Kind != config.Call || p.n.Core().Argument(block.Type) != nil {
		return true
	}
	// Where a module's variable takes any type, the wrong one raises no error.
	return want != cty.DynamicPseudoType && (len(block.Body.Blocks) == 0 || !want.HasDynamicTypes())
}

// argumentType returns the type of an argument of the block at p, or dynamic.
func (x *fixer) argumentType(p site, name string) cty.Type {
	if attr := scope.Describe(x.s, p.n, p.down(&hclsyntax.Attribute{Name: name}).path).Attribute; attr != nil {
		return attr.Type
	}
	if p.n.Kind == config.Variable && name == "default" {
		return p.n.Var.Type
	}
	if p.n.Kind == config.Call {
		if callee := x.s.Callee(p.n); callee != nil && callee.Variable(name) != nil {
			return callee.Variable(name).Var.Type
		}
	}
	return cty.DynamicPseudoType
}

// isAlone reports whether nothing else in a body has the name of a block.
func isAlone(body *hclsyntax.Body, block *hclsyntax.Block) bool {
	return body.Attributes[block.Type] == nil && !slices.ContainsFunc(body.Blocks, func(other *hclsyntax.Block) bool { return other != block && other.Type == block.Type })
}

// isNewLocal reports whether no local, and no other block in locals, has the name of a block in locals.
func isNewLocal(n *config.Node) bool {
	return !slices.ContainsFunc(n.Module.Nodes, func(other *config.Node) bool {
		if other.Kind == config.Other && other.Name == "locals" && other.Block != nil {
			return other != n && other.Block.Type == n.Block.Type
		}
		return other.Kind == config.Local && other.Name == n.Block.Type
	})
}

// equalsSigns turns a block and those inside it into objects, if that keeps all of their content.
func equalsSigns(n *config.Node, block *hclsyntax.Block) ([]edit.Edit, bool) {
	name := n.Span(block.TypeRange)
	edits := []edit.Edit{edit.Insert(name.File, name.End, " =")}
	if name.End == n.Span(block.OpenBraceRange).Start {
		edits[0].Text += " "
	}
	for _, inner := range block.Body.Blocks {
		more, ok := equalsSigns(n, inner)
		if edits = append(edits, more...); !ok || !isAlone(block.Body, inner) || inner.Type == "for" {
			return nil, false
		}
	}
	return edits, len(block.Labels) == 0 && block.Body.Attributes["for"] == nil
}
