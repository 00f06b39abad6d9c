package rules

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics/form"
)

// blockForMap answers a block in the place of an argument, which Terraform 0.11 took for a map:
//
//	tags { Name = "a" }
var blockForMap = rule{codes: []problem.Code{problem.LegacySyntax, problem.InvalidArgument}, explain: explainBlockForMap}

func explainBlockForMap(l *linter, r *Report, p form.Path) bool {
	block, ok := p.Last().(*hclsyntax.Block)
	if !ok || !p.Owner.Span(block.TypeRange).Same(r.At) {
		return false
	}
	if r.Code != problem.LegacySyntax && !takesOnlyArgument(l.snapshot, p.Up(), block.Type) {
		return false
	}
	r.Remedy.Propose = func(q *Request) []Fix {
		edits, ok := equalsSigns(p.Owner, block)
		if !ok {
			return nil
		}
		fix := safe("Write "+block.Type+" = { … }", edits...)
		// A block in locals is a declaration of its own.
		parent, nested := p.Up().Last().(*hclsyntax.Block)
		if !nested || parent == block {
			if !isNewLocal(p.Owner) {
				return nil
			}
			return []Fix{fix}
		}
		if !isAlone(parent.Body, block) {
			return nil
		}
		if !takesMap(q.Snapshot, p.Up(), block) {
			fix = fix.Risking("which is wrong if a list is expected")
		}
		return []Fix{fix}
	}
	return true
}

// takesOnlyArgument reports whether the provider gives parent an argument with a name, and no block can stand for it.
func takesOnlyArgument(s *analysis.Snapshot, parent form.Path, name string) bool {
	body := parent.Describe(s).Block
	return body != nil && body.Attribute(name) != nil && body.BlockBody(name) == nil
}

// takesMap reports whether a block inside parent can only mean a map. In
// Terraform 0.11, a block was also the way to write one element of a list.
func takesMap(s *analysis.Snapshot, parent form.Path, block *hclsyntax.Block) bool {
	want := parent.ArgumentType(s, block.Type)
	if want.IsPrimitiveType() || value.IsListSetOrTuple(want) {
		return false
	}
	if n := parent.Owner; n.Kind != config.Call || n.Core().Argument(block.Type) != nil {
		return true
	}
	// Where a module's variable takes any type, the wrong one raises no error.
	return want != cty.DynamicPseudoType && (len(block.Body.Blocks) == 0 || !want.HasDynamicTypes())
}

// isAlone reports whether nothing else in a body has the name of a block.
func isAlone(body *hclsyntax.Body, block *hclsyntax.Block) bool {
	isNamesake := func(other *hclsyntax.Block) bool { return other != block && other.Type == block.Type }
	return body.Attributes[block.Type] == nil && !slices.ContainsFunc(body.Blocks, isNamesake)
}

// isNewLocal reports whether no local, and no other block in locals, has the name of n, which is a block in locals.
func isNewLocal(n *config.Node) bool {
	return !slices.ContainsFunc(n.Module.Nodes, func(other *config.Node) bool {
		if other.Kind == config.Other && other.Name == "locals" && other.Block != nil {
			return other != n && other.Block.Type == n.Block.Type
		}
		return other.Kind == config.Local && other.Name == n.Block.Type
	})
}

// equalsSigns turns a block and those inside it into objects, if that keeps all of their content.
// A key called for would start a for expression.
func equalsSigns(n *config.Node, block *hclsyntax.Block) ([]edit.Edit, bool) {
	name := n.Span(block.TypeRange)
	sign := " ="
	if name.End == n.Span(block.OpenBraceRange).Start {
		sign += " "
	}
	edits := []edit.Edit{edit.Insert(name.File, name.End, sign)}
	for _, inner := range block.Body.Blocks {
		more, ok := equalsSigns(n, inner)
		if !ok || !isAlone(block.Body, inner) || inner.Type == "for" {
			return nil, false
		}
		edits = append(edits, more...)
	}
	return edits, len(block.Labels) == 0 && block.Body.Attributes["for"] == nil
}
