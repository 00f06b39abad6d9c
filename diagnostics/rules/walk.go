package rules

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics/form"
	"hcl-ls/internal/derived"
)

// A site is an argument or an expression that one rule looks at.
type site struct {
	// nodes lead to it from its declaration.
	nodes []hclsyntax.Node
	check func(*linter, form.Path)
}

// sitesOf returns those of a declaration. They follow from its text, so they are looked for once.
func sitesOf(n *config.Node) []site {
	if n.Kind == config.Other || n.Kind == config.Settings || n.Kind == config.Variable || n.File.IsJSON() {
		return nil
	}
	return derived.Note(&n.Notes, struct{}{}, func() []site {
		w := &walk{node: n}
		for _, name := range n.Functions {
			if byFunction[name] != nil {
				w.wanted = append(w.wanted, name)
			}
		}
		if strings.Contains(n.Text(n.Range), ".*") {
			w.wanted = append(w.wanted, ".*")
		}
		if n.Block == nil {
			w.argument([]hclsyntax.Node{n.Syntax()})
		} else {
			w.block([]hclsyntax.Node{n.Syntax()})
		}
		return w.found
	})
}

// walk is the search for the sites of one declaration.
type walk struct {
	node *config.Node
	// wanted are the texts that an expression must hold to interest a rule: names of functions, and ".*". Most declarations have none.
	wanted []string
	found  []site
}

// block goes through the block at the end of nodes, less the parts that are declarations of their own.
func (w *walk) block(nodes []hclsyntax.Node) {
	body := nodes[len(nodes)-1].(*hclsyntax.Block).Body
	nested := len(nodes) > 1
	for name, attr := range body.Attributes {
		if nested || w.ownsArgument(name) {
			w.argument(append(nodes, attr))
		}
	}
	for _, block := range body.Blocks {
		isScopedData := w.node.Kind == config.Check && block.Type == "data"
		if nested || !isScopedData {
			w.block(append(nodes, block))
		}
	}
}

// ownsArgument reports whether an argument at the top of the declaration is walked with it, and with no other.
func (w *walk) ownsArgument(name string) bool {
	if w.node.Kind == config.Call {
		return w.node.Core().Argument(name) != nil
	}
	return w.node.Kind != config.Validation
}

// argument goes through the argument at the end of nodes.
func (w *walk) argument(nodes []hclsyntax.Node) {
	attr := nodes[len(nodes)-1].(*hclsyntax.Attribute)
	for i := range argumentRules {
		if r := &argumentRules[i]; r.wants(attr) {
			w.found = append(w.found, site{slices.Clone(nodes), r.argument})
		}
	}
	isWritten := func(text string) bool { return strings.Contains(w.node.Text(attr.SrcRange), text) }
	if !slices.ContainsFunc(w.wanted, isWritten) {
		return
	}
	syntax.Walk(attr.Expr, func(inner []hclsyntax.Node) {
		switch x := inner[len(inner)-1].(type) {
		case *hclsyntax.FunctionCallExpr:
			for _, r := range byFunction[funcs.Name(x.Name)] {
				w.found = append(w.found, site{slices.Concat(nodes, inner), r.call})
			}
		case *hclsyntax.SplatExpr:
			for _, r := range splatRules {
				if strings.HasPrefix(w.node.Text(x.MarkerRange), ".") {
					w.found = append(w.found, site{slices.Concat(nodes, inner), r.legacySplat})
				}
			}
		}
	})
}
