package rules

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/syntax"
)

// narrowDependsOn takes out the element of a depends_on that puts off a read, or else all of it:
//
//	data "aws_subnets" "all" { depends_on = [aws_vpc.main] }
//	resource "aws_route" "r" { count = length(data.aws_subnets.all.ids) }
var narrowDependsOn = wayOut(withoutDependsOn)

func withoutDependsOn(_ *Request, f *analysis.Finding) []Fix {
	i := slices.IndexFunc(f.Chain, func(step analysis.Step) bool { return step.DependsOn })
	if i < 0 || f.Chain[i].Node.Block == nil {
		return nil
	}
	step := f.Chain[i]
	n := step.Node
	tuple, ok := syntax.Argument(n.Block.Body, "depends_on").(*hclsyntax.TupleConsExpr)
	if !ok {
		return nil
	}
	const effect = ", so that the read no longer waits for it"
	var fixes []Fix
	element := slices.IndexFunc(tuple.Exprs, func(x hclsyntax.Expression) bool { return n.Span(x.Range()).Contains(step.At) })
	if element >= 0 && len(tuple.Exprs) > 1 {
		fixes = append(fixes, offer("Take "+step.Object+" out of the depends_on of "+step.Subject+effect, removeElement(n, tuple, element)))
	}
	whole := n.Span(n.Block.Body.Attributes["depends_on"].SrcRange)
	return append(fixes, offer("Remove the depends_on of "+step.Subject+effect, edit.Remove(whole)))
}

// removeElement deletes the element i of a tuple with the comma after it, or else with the one before it on its line.
func removeElement(n *config.Node, tuple *hclsyntax.TupleConsExpr, i int) edit.Edit {
	at := n.Span(tuple.Exprs[i].Range())
	rest := strings.TrimLeft(at.File.Text[at.End:], " \t")
	_, startsLine := edit.IndentAt(at.File, at.Start)
	if strings.HasPrefix(rest, ",") {
		at.End = len(at.File.Text) - len(rest) + 1
	} else if !startsLine && i > 0 {
		at.Start = n.Span(tuple.Exprs[i-1].Range()).End
	}
	return edit.Remove(at)
}
