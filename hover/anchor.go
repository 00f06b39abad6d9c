package hover

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
)

// anchored is what a preview shows: an argument, or a whole declaration. It is zero if there is nothing.
type anchored struct {
	node *config.Node
	// path leads from the top of the declaration to the argument. It is empty if there is none.
	path []hclsyntax.Node
}

// anchoredAt returns the argument at a span. For a policy document it returns the
// whole: from outside its arguments, and from a reference to it that is only a part of an argument.
func anchoredAt(m *config.Module, at syntax.Span) anchored {
	n := m.NodeAt(at.File.Path, at.Start)
	if n == nil {
		return anchored{}
	}
	found := firstArgument(n, func(a anchored) bool { return n.Span(a.argument().SrcRange).Overlaps(at) })
	argument := found.argument()
	if argument == nil {
		return found
	}
	cursor, _ := n.RangeAt(at.File.Path, at.Start)
	policy := policyUsedAt(n, n.PathTo(cursor))
	// An argument that is just the reference has the right instance of the policy: data.aws_iam_policy_document.app[each.key].json
	whole, _ := scope.Referent(n, startOf(argument.Expr))
	if policy != nil && policy != whole {
		return anchored{node: policy}
	}
	return found
}

// anchoredBy returns what has an anchor.
func anchoredBy(m *config.Module, anchor string) anchored {
	address, _, _ := strings.Cut(anchor, " ")
	n := m.Lookup(address)
	if n == nil {
		return anchored{}
	}
	return firstArgument(n, func(a anchored) bool { return a.anchor() == anchor })
}

// firstArgument returns the first argument of a declaration that is wanted, or else the declaration.
func firstArgument(n *config.Node, wanted func(anchored) bool) anchored {
	found := anchored{node: n}
	syntax.Walk(n.Syntax(), func(path []hclsyntax.Node) {
		if _, isArgument := path[len(path)-1].(*hclsyntax.Attribute); isArgument && found.path == nil && wanted(anchored{n, path}) {
			found.path = slices.Clone(path)
		}
	})
	return found
}

func (a anchored) argument() *hclsyntax.Attribute { return argumentOn(a.path) }

// anchor is the declaration's address, then the names on the path: "helm_release.app set[1] value".
func (a anchored) anchor() string {
	return strings.Join(append([]string{a.node.Address}, a.names()...), " ")
}

// title is for the user: helm_release.app.set[1].value.
func (a anchored) title() string {
	if argument := a.argument(); a.node.Block == nil || argument == nil || argument.Expr == a.node.Expr {
		return a.node.Title()
	}
	return a.node.Title() + "." + strings.Join(a.names(), ".")
}

// names returns those of the nested blocks on the path, and of the argument. A block that follows others of its type has its index.
func (a anchored) names() []string {
	var names []string
	around := a.node.Block
	for _, node := range a.path {
		switch node := node.(type) {
		case *hclsyntax.Block:
			if node != a.node.Block && around != nil {
				names = append(names, nameAmong(around.Body.Blocks, node))
			}
			around = node
		case *hclsyntax.Attribute:
			names = append(names, node.Name)
		}
	}
	return names
}

func nameAmong(siblings []*hclsyntax.Block, block *hclsyntax.Block) string {
	name := config.BlockType(block)
	earlier := 0
	for _, sibling := range siblings[:max(0, slices.Index(siblings, block))] {
		if config.BlockType(sibling) == name {
			earlier++
		}
	}
	if earlier == 0 {
		return name
	}
	return fmt.Sprintf("%s[%d]", name, earlier)
}

// policyUsedAt returns the policy document that a path ends in a reference to, or nil.
func policyUsedAt(n *config.Node, path []hclsyntax.Node) *config.Node {
	for _, node := range slices.Backward(path) {
		x, _ := node.(hclsyntax.Expression)
		if target, _ := scope.Referent(n, startOf(x)); target != nil && resource.WritesPolicy(target.Decl) {
			return target
		}
	}
	return nil
}

// startOf returns the expression that x takes its steps from: a.b, for a.b[count.index].c.
func startOf(x hclsyntax.Expression) hclsyntax.Expression {
	switch x := x.(type) {
	case *hclsyntax.RelativeTraversalExpr:
		return startOf(x.Source)
	case *hclsyntax.IndexExpr:
		return startOf(x.Collection)
	case *hclsyntax.SplatExpr:
		return startOf(x.Source)
	}
	return x
}
